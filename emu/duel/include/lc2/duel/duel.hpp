// Many games between two players, on every core. Each game has seeds of its own, so the result does
// not depend on how the games were shared out.
#pragma once

#include <chrono>

#include "lc2/duel/table.hpp"
#include "lc2/players/named_player.hpp"

namespace lc2::duel {

struct Terms {
  std::uint32_t games = 100;
  std::uint64_t seed = 1;
  std::chrono::milliseconds move_time{10'000};  // Only for a command.
};

// A move on which a player broke the rules, and all that is needed to see that again.
struct Forfeit {
  std::string fault;
  std::string position;
  Word seed = 0;  // The value of RANDSEED.
};

struct GameResult {
  std::optional<int> winner;  // 0 for the first player, or 1. Nothing for a draw.
  std::optional<Forfeit> forfeit;
};

// As the first player sees it.
struct Score {
  std::uint32_t wins = 0;
  std::uint32_t draws = 0;
  std::uint32_t losses = 0;

  std::uint32_t games() const { return wins + draws + losses; }
  double share() const { return (wins + draws / 2.0) / games(); }
  // Wilson's 95% interval for the share.
  std::pair<double, double> interval() const;
};

// The first player starts in the first game, and then they take turns to. Throws
// std::runtime_error if a player cannot be started, or a game ends with no result.
std::vector<GameResult> play_duel(const GamePtr& game,
                                  std::span<const players::NamedPlayer, 2> pair,
                                  const Terms& terms);

Score score_of(std::span<const GameResult> results);

}  // namespace lc2::duel
