// When each move of an open-loop run is meant to be sent, whatever the server is doing.
#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>

namespace ttt::load {

class Schedule {
 public:
  using Clock = std::chrono::steady_clock;

  // The rate rises evenly from nothing over the ramp. The first move is `phase` of a move late, so
  // that none is due before a match is open, and several schedules take turns.
  Schedule(Clock::time_point start, double moves_per_second, double ramp_seconds,
           double phase = 0.5)
      : start_(start), rate_(moves_per_second), ramp_(ramp_seconds), phase_(phase) {}

  Clock::time_point next() const {
    const double at_full_rate = (static_cast<double>(taken_) + phase_) / rate_;
    const double seconds =
        at_full_rate < ramp_ / 2 ? std::sqrt(2 * ramp_ * at_full_rate) : at_full_rate + ramp_ / 2;
    return start_ +
           std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  }

  Clock::time_point take() {
    const Clock::time_point time = next();
    ++taken_;
    return time;
  }

 private:
  Clock::time_point start_;
  double rate_;
  double ramp_;
  double phase_;
  std::uint64_t taken_ = 0;
};

}  // namespace ttt::load
