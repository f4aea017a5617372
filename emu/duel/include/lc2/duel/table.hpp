// One game between two players, with no server. It has the server's own referee, and reads the
// board as a client does. It is a plain value, so a search can copy it.
#pragma once

#include "games/game_machine.hpp"

namespace lc2::duel {

using ttt::server::GamePtr;
using ttt::v1::Seat;

// A bundled game's name, or a program's file with its manifest beside it. Throws
// std::runtime_error, also if players cannot sit at it.
GamePtr find_game(const std::string& name);

class Table {
 public:
  // The game must outlive it.
  Table(const GamePtr& game, Word seed);

  const std::optional<ttt::server::Outcome>& outcome() const { return outcome_; }
  Seat turn() const { return machine_.turn(); }
  const ttt::BoardReader& board() const { return board_; }
  std::string position() const { return board_.position_for(turn()); }

  // The cell must be playable.
  void play(std::size_t cell);

 private:
  void finish_step();

  ttt::server::GameMachine machine_;
  ttt::BoardReader board_;
  std::uint32_t keys_pressed_ = 0;
  std::optional<ttt::server::Outcome> outcome_;
};

}  // namespace lc2::duel
