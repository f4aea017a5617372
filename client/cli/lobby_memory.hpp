// The name and server that the lobby was last given. No other command reads or writes them.
#pragma once

#include <filesystem>

#include "cli/saved_seat.pb.h"

namespace ttt::cli {

class LobbyMemory {
 public:
  // Remembers nothing.
  LobbyMemory() = default;
  // A file that is damaged, or from a newer ttt, is left as it is.
  explicit LobbyMemory(const std::filesystem::path& state_directory);

  void save();
  const std::string& trouble() const { return trouble_; }

  saved::Lobby fields;

 private:
  std::filesystem::path file_;
  std::string trouble_;
};

}  // namespace ttt::cli
