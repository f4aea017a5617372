// The lobby's lists, of a server's games, live matches and events. Each throws if it cannot be had.
#pragma once

#include "cli/actions.hpp"
#include "cli/menu.hpp"

namespace ttt::cli {

struct Opponent {
  std::string game;
  std::string level;  // Empty for solo, which is its own opponent.
};

// Each gives nothing if the user goes back.
std::optional<std::string> pick_game(Menu& menu, const Common& common, const std::string& present);

std::optional<Opponent> pick_opponent(Menu& menu, const Common& common, const std::string& present);

std::optional<v1::Event> pick_event(Menu& menu, const Common& common);

// An empty summary stands for one match after another.
std::optional<v1::MatchSummary> pick_match(Menu& menu, const Common& common);

}  // namespace ttt::cli
