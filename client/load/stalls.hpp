// Finds the times when the server owed answers and gave none.
//
// A match makes no move while it waits for an answer. So a stall of any length delays only one move
// in each match, which may be too few to show in a percentile. People would have gone on arriving
// and waiting. So the moves that a stall prevented are counted too, each with the wait that it
// would have had.
#pragma once

#include <vector>

#include "load/plan.hpp"
#include "load/results.hpp"
#include "load/world.hpp"

namespace ttt::load {

class Stalls {
 public:
  // Forgets any that came before.
  void start(Clock::time_point now);
  void stop(Clock::time_point now) { stopped_at_ = now; }

  void begin_wait(Clock::time_point now);
  void end_wait(Clock::time_point now, std::size_t moves_in_flight);

  // Call it once the moves have all been counted, since it goes by their pace.
  void account_for(const Plan& plan, Results& results);

 private:
  struct Silence {
    double seconds;
    std::size_t moves_held;
  };

  std::vector<Silence> silences_;
  std::size_t waits_ = 0;
  Clock::time_point silent_since_;
  Clock::time_point stopped_at_;
};

}  // namespace ttt::load
