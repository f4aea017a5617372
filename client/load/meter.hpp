// Times a run: fills in its latencies, its samples over time and the tool's own use of the CPU.
#pragma once

#include <chrono>

#include "load/results.hpp"

namespace ttt::load {

class Meter {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Meter(Results& results) : results_(results) {}

  void start(Clock::time_point now);
  void add_move(Clock::duration latency);
  // A move that was never answered, or never sent, took at least this long.
  void add_wait(Clock::duration so_far) { recent_.add(so_far); }
  void tick(Clock::time_point now);
  // Moves that are answered after this still count, up to `flush`.
  void stop_clock(Clock::time_point now);
  void flush();

 private:
  void take_sample(Clock::time_point now);

  Results& results_;
  Latencies recent_;
  Clock::time_point started_at_;
  Clock::time_point sampled_at_;
  std::uint64_t moves_sampled_ = 0;
  double cpu_seconds_at_start_ = 0;
  double stolen_seconds_at_start_ = 0;
  bool is_running_ = false;
};

}  // namespace ttt::load
