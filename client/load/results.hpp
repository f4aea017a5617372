// What a run found, and the three ways to say it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "load/latencies.hpp"
#include "load/plan.hpp"

namespace ttt::load {

struct Sample {
  double seconds;  // At its end, from the start of measuring.
  double moves_per_second;
  double p50_us;
  double p99_us;
  double max_us;
};

struct Results {
  struct Failure {
    std::uint64_t count = 0;
    std::string first_message;
  };

  void add_error(const std::string& cause, const std::string& message);
  std::uint64_t error_count() const;
  double moves_per_second() const { return seconds > 0 ? static_cast<double>(moves) / seconds : 0; }

  std::uint64_t games = 0;
  std::uint64_t moves = 0;  // Keys that placed a mark.
  std::uint64_t invalid_keys = 0;
  std::uint64_t unsent_moves = 0;  // Due by --rate, but no match was ready.
  std::uint64_t reconnections = 0;
  std::uint64_t retries = 0;
  double seconds = 0;
  double own_cpu = 0;     // As a share of the one core that the tool can use.
  double stolen_cpu = 0;  // The share of the time that a hypervisor took from this machine.
  bool was_interrupted = false;
  Latencies latencies;
  std::vector<Sample> samples;
  std::map<std::string, Failure> errors;
  std::set<std::string> limits_hit;  // Each with its remedy.
};

// The limits hit, and whatever else makes the figures mean less than they seem to.
std::vector<std::string> warnings_for(const Results& results);

std::string format_latency(double microseconds);

// Pairs of a label and a value.
std::vector<std::pair<std::string, std::string>> summarise(const Plan& plan,
                                                           const Results& results);

std::string to_text(const Plan& plan, const Results& results);
std::string to_json(const Results& results);
std::string to_html(const Plan& plan, const Results& results);

}  // namespace ttt::load
