// A seat whose prompt is never printed never gets a turn, and nothing in the match says why. So a
// game is given a short trial when it is loaded.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/game.hpp"

namespace ttt::server {

// A sentence for the game's author, unless its prompts seem right or the trial shows too little.
// `manifest_name` is empty if the game has classic's manifest for want of its own.
std::optional<std::string> doubt_about_prompts(const Game& game, std::string_view manifest_name);

}  // namespace ttt::server
