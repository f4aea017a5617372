#pragma once

#include <filesystem>

#include "model/game.hpp"
#include "model/log.hpp"

namespace ttt::server {

// One program, with STEM.game beside it as its manifest. Throws std::runtime_error.
GamePtr load_game(const std::filesystem::path& program, const Budgets& budgets);

// The bundled games, and each program in the folder under its stem, with STEM.game as its manifest.
// One that is broken is logged, and keeps what it was in `before`, if anything. Throws
// std::runtime_error if the folder cannot be read.
Catalogue load_games(const std::filesystem::path& folder, const Budgets& budgets,
                     const Catalogue& before, const Log& log);

}  // namespace ttt::server
