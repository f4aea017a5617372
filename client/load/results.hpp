// What a run found.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "load/latencies.hpp"

namespace ttt::load {

struct Sample {
  double seconds;  // At its end, from the start of measuring.
  double moves_per_second;
  double p50_us;
  double p99_us;
  double max_us;
  double matches = 0;
  double errors = 0;
};

// What kept a load from being larger.
struct Obstacle {
  std::string kind;  // As docs/load-testing.md lists them under `gave_out`.
  std::string detail;
};

struct Results {
  struct Failure {
    std::uint64_t count = 0;
    std::string first_message;
  };

  void add_error(const std::string& cause, const std::string& message);
  void add_obstacle(Obstacle found);
  // Another thread's or generator's, from about the same time.
  void add(const Results& other);
  std::uint64_t error_count() const;
  bool was_bottleneck() const { return own_cpu >= 0.9; }
  bool has_missed_rate() const { return unsent_moves > moves / 100; }
  double moves_per_second() const {
    return seconds > 0 ? static_cast<double>(moves - late_moves) / seconds : 0;
  }
  const Latencies& of_moves() const { return latencies[Timing::kMove]; }

  std::uint64_t games = 0;
  std::uint64_t moves = 0;  // All keys but the invalid ones.
  std::uint64_t invalid_keys = 0;
  std::uint64_t late_moves = 0;    // Of those, the ones that a closed loop finished after its time.
  std::uint64_t unsent_moves = 0;  // Due by --rate, but no match was ready.
  std::uint64_t reconnections = 0;
  std::uint64_t retries = 0;
  std::uint64_t warm_up_games = 0;
  std::uint64_t stalls = 0;
  std::uint64_t prevented_moves = 0;  // By the stalls.
  double stalled_seconds = 0;
  double seconds = 0;
  double started_at = 0;  // In seconds since 1970.
  double ended_at = 0;
  double own_cpu_seconds = 0;
  double own_cpu = 0;     // The share of a core that the busiest thread used.
  double stolen_cpu = 0;  // The share of the time that a hypervisor took from this machine.
  bool was_interrupted = false;
  Timings latencies;
  std::vector<Sample> samples;
  std::map<std::string, Failure> errors;
  std::set<std::string> checked_against;
  std::set<std::string> limits_hit;  // Each with its remedy.
  std::optional<Obstacle> obstacle;  // The first of those that bounds the load.
  std::string server_release;        // Empty if the server did not say.
};

std::string format_latency(double microseconds);

}  // namespace ttt::load
