// Making a game or a player from a stranger's files. Nothing else is read: includes are found among
// them, or in the built-in library.
#pragma once

#include "lc2/players/thought.hpp"
#include "model/game.hpp"

namespace ttt::server {

struct Assembled {
  GamePtr game;
  lc2::players::ProgramPtr player;
  std::size_t bytes = 0;  // About how much was assembled, which is what it costs.
  std::string warnings;   // Lines of text, as is the message of an error.
};

// Both throw std::runtime_error.
Assembled assemble_upload(std::string_view name, const std::vector<SourceFile>& files,
                          const Budgets& budgets);
Assembled assemble_player(const std::vector<SourceFile>& files);

}  // namespace ttt::server
