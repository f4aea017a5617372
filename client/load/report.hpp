// All that is said of a run, or of several merged, and the ways to say it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "load/plan.hpp"
#include "load/results.hpp"

namespace ttt::load {

// From the server's own metrics.
struct ServerFigures {
  struct Sample {
    double seconds;  // From the start of measuring.
    double cores;
    double memory_bytes;
  };

  std::optional<double> cpu_us_per_move;
  std::optional<double> memory_bytes;
  std::optional<double> commit_us;
  std::optional<double> cores;
  std::vector<Sample> samples;
};

struct Search {
  enum class Goal : std::uint8_t { kRate, kMatches };

  // One of its runs.
  struct Step {
    std::uint32_t matches = 0;
    std::optional<double> rate;
    double seconds = 0;
    double moves_per_second = 0;
    std::optional<double> p50_us;
    std::optional<double> p99_us;
    std::optional<double> server_cores;
    bool has_held = false;
    std::string why_not;
  };

  const char* name_of_answer() const { return goal == Goal::kRate ? "max_rate" : "max_matches"; }
  const char* unit() const { return goal == Goal::kRate ? "moves a second" : "matches"; }
  double load_of(const Step& step) const;

  Goal goal;
  std::optional<double> answer;
  std::vector<Step> steps;
  std::optional<Obstacle> gave_out;
};

// When a run started and ended, which tells it from any other.
using Period = std::pair<double, double>;

struct Report {
  Plan plan;
  Results results;
  std::vector<std::string> conditions;
  std::string transport;  // These two are empty in a report from version 0.2.
  std::string release;
  std::optional<ServerFigures> server;
  std::optional<Search> search;
  std::set<Period> merged_runs;
};

// Pairs of a label and a value.
using Rows = std::vector<std::pair<std::string, std::string>>;
Rows circumstances_of(const Report& report);
Rows findings_of(const Report& report);

// The limits hit, and whatever else makes the figures mean less than they seem to.
std::vector<std::string> warnings_for(const Report& report);

// Why the run does not pass, if it does not.
std::optional<std::string> failure_of(const Report& report);

// All that a reader in a hurry needs.
std::string verdict_on(const Report& report);

std::string describe(const Search::Step& step);

std::string to_text(const Report& report);
std::string to_html(const Report& report);
std::string to_json(const Report& report);

// The settings that it was made with, by their names in the JSON.
std::map<std::string, std::string> settings_of(const Report& report);

// Reads what `to_json` wrote. Throws std::runtime_error, naming the file.
Report read_report(const std::string& file);

// 12345.6 as "12,346".
std::string with_commas(double number);

}  // namespace ttt::load
