// People who only look at the lobby. They ask for what the page asks for, as often as it does.
#pragma once

#include <random>

#include "load/lines.hpp"
#include "load/schedule.hpp"

namespace ttt::load {

class Visitors {
 public:
  Visitors(const Plan& plan, Lines& lines);

  void begin(Clock::time_point now);
  // Returns when it should next be called.
  Clock::time_point advance(Clock::time_point now);

 private:
  Lines& lines_;
  std::vector<std::size_t> line_of_each_;
  std::array<v1::List, 3> lists_;
  std::optional<Schedule> looks_;
  std::size_t looks_taken_ = 0;
  std::minstd_rand random_;
};

}  // namespace ttt::load
