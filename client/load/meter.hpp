// Times a run: fills in its latencies, its samples over time and the tool's own use of the CPU.
#pragma once

#include "load/results.hpp"
#include "load/stalls.hpp"

namespace ttt::load {

class Meter {
 public:
  explicit Meter(Results& results) : results_(results) {}

  void start(Clock::time_point now);
  // Forgets all that has been measured, but no error, and starts again.
  void end_warm_up(Clock::time_point now);

  void add(Timing timing, Clock::duration latency);
  void tick(Clock::time_point now, double open_matches);
  // Whatever is answered after this still counts, up to `flush`.
  void stop_clock(Clock::time_point now);
  void flush();

  Stalls stalls;

 private:
  void take_sample(Clock::time_point now);

  Results& results_;
  Latencies recent_moves_;
  Clock::time_point started_at_;
  Clock::time_point sampled_at_;
  std::uint64_t moves_sampled_ = 0;
  std::uint64_t errors_sampled_ = 0;
  double open_matches_ = 0;
  double cpu_seconds_at_start_ = 0;
  double stolen_seconds_at_start_ = 0;
  bool is_running_ = false;
};

double unix_seconds();

}  // namespace ttt::load
