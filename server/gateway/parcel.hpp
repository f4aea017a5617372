// The pieces of an upload, as a connection gathers them. They get no answer, so a fault is kept for
// the Host that follows.
#pragma once

#include <optional>

#include "messages/messages.hpp"

namespace ttt::server {

class Parcel {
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
