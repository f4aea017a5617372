// Gathers the pieces of an upload as a connection sends them. A piece gets no answer, so if one is
// wrong the reason is kept, and the Host that follows is refused with it.
#pragma once

#include <optional>

#include "messages/messages.hpp"

namespace ttt::server {

class UploadBuffer {
 public:
  void add(const v1::Upload& upload, const Limits& limits);

  std::optional<Refusal> objection() const;
  std::size_t bytes() const { return bytes_; }
  std::vector<SourceFile> take_files() { return std::move(files_); }

 private:
  std::vector<SourceFile> files_;
  std::size_t bytes_ = 0;
  std::string fault_;
};

}  // namespace ttt::server
