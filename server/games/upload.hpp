// Making a game from a stranger's files. Nothing else is read: includes are found among them, or in
// the built-in library.
#pragma once

#include "model/game.hpp"

namespace ttt::server {

struct Assembled {
  GamePtr game;
  std::string warnings;  // Lines of text, as is the message of an error.
};

// Throws std::runtime_error.
Assembled assemble_upload(std::string_view name, const std::vector<SourceFile>& files,
                          const Budgets& budgets);

}  // namespace ttt::server
