#pragma once

#include <filesystem>

#include <spdlog/fwd.h>

#include "match/game.hpp"

namespace ttt::server {

// Adds each program in the folder under its stem, hosted as classic is. One that is broken is
// logged and left out. Throws std::runtime_error if the folder cannot be read.
void add_games_from(const std::filesystem::path& folder, const Budgets& budgets,
                    spdlog::logger& log, Catalogue& games);

}  // namespace ttt::server
