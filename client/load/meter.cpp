#include "load/meter.hpp"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <utility>

namespace ttt::load {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

// Of this thread.
double cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

// How long a hypervisor has kept this machine's cores waiting, on average.
double stolen_seconds() {
  std::ifstream totals("/proc/stat");
  totals.ignore(3);
  double ticks = 0;
  for (int field = 0; field < 8; ++field) totals >> ticks;
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK) * sysconf(_SC_NPROCESSORS_ONLN));
}

}  // namespace

double unix_seconds() {
  return Seconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

void Meter::start(Clock::time_point now) {
  is_running_ = true;
  if (results_.started_at == 0) results_.started_at = unix_seconds();
  started_at_ = sampled_at_ = now;
  stalls.start(now);
  cpu_seconds_at_start_ = cpu_seconds();
  stolen_seconds_at_start_ = stolen_seconds();
}

void Meter::end_warm_up(Clock::time_point now) {
  results_.warm_up_games = std::exchange(results_.games, 0);
  results_.moves = results_.invalid_keys = results_.unsent_moves = moves_sampled_ = 0;
  results_.reconnections = results_.retries = 0;
  results_.started_at = 0;
  results_.latencies = {};
  results_.samples.clear();
  recent_moves_.clear();
  start(now);
}

void Meter::add(Timing timing, Clock::duration latency) {
  (timing == Timing::kMove ? recent_moves_ : results_.latencies[timing]).add(latency);
}

void Meter::tick(Clock::time_point now, double open_matches) {
  open_matches_ = open_matches;
  if (!is_running_) return;
  // Samples grow longer as the run does, so that a day makes only a few thousand.
  if (now - sampled_at_ >= std::max<Clock::duration>(200ms, (now - started_at_) / 300)) {
    take_sample(now);
  }
}

void Meter::flush() {
  results_.latencies[Timing::kMove].add(recent_moves_);
  recent_moves_.clear();
}

void Meter::stop_clock(Clock::time_point now) {
  if (!std::exchange(is_running_, false)) return;
  stalls.stop(now);
  if (results_.samples.empty() || now - sampled_at_ >= 100ms) take_sample(now);
  const double seconds = Seconds(now - started_at_).count();
  results_.seconds += seconds;
  results_.ended_at = unix_seconds();
  results_.own_cpu_seconds += cpu_seconds() - cpu_seconds_at_start_;
  if (seconds < 0.1) return;  // Too short to judge.
  results_.own_cpu = (cpu_seconds() - cpu_seconds_at_start_) / seconds;
  if (seconds < 0.5) return;  // The kernel counts the next only in hundredths of a second.
  results_.stolen_cpu = (stolen_seconds() - stolen_seconds_at_start_) / seconds;
}

void Meter::take_sample(Clock::time_point now) {
  const auto moves =
      static_cast<double>(results_.moves - std::exchange(moves_sampled_, results_.moves));
  const double seconds = Seconds(now - std::exchange(sampled_at_, now)).count();
  const std::uint64_t errors = results_.error_count();
  results_.samples.push_back(
      {results_.seconds + Seconds(now - started_at_).count(), seconds > 0 ? moves / seconds : 0,
       recent_moves_.quantile_us(0.5), recent_moves_.quantile_us(0.99), recent_moves_.max_us(),
       open_matches_, static_cast<double>(errors - std::exchange(errors_sampled_, errors))});
  flush();
}

}  // namespace ttt::load
