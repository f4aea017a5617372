// Whether a player can ever lose at classic. An LC-2 player always gives the same answer to the
// same line and seed, so playing it against every possible opponent settles that.
#pragma once

#include "lc2/duel/duel.hpp"

namespace lc2::duel {

struct Defeat {
  Seat seat;                       // The player's.
  std::vector<std::size_t> moves;  // Both sides' cells, counted from 0.
  // The player's last move. Its fault is empty if that move was within the rules.
  Forfeit last_move;
};

struct Trial {
  std::optional<Defeat> shortest_defeat;
  std::uint64_t games = 0;  // How many it played to the end.
  // How many seeds were tried. With none, the player uses no seed, and the trial is a proof.
  std::uint32_t seeds = 0;
};

Trial try_every_opponent(const players::PlayerProgram& player, std::uint32_t seeds);

}  // namespace lc2::duel
