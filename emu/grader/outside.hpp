// The checks that only press keys and read the display.
#pragma once

#include "bench.hpp"

namespace lc2::grader {

struct Step {
  Position position;
  bool can_go_on = false;    // It waits for the right player's key.
  bool shows_board = false;  // It drew the right marks, so its memory can be taken to hold them.
};

Step check_start(Bench& bench);

// Any key: a move, a square that is taken, an invalid key or `q`.
Step check_key(Bench& bench, const Position& from, char key);

// Tries `q`, every occupied square and some invalid keys, and that they change nothing. At the
// first two moves it tries all 246 invalid keys; `turn` picks which others get their turn.
void check_refusals(Bench& bench, const Position& at, std::size_t turn);

}  // namespace lc2::grader
