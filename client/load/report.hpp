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

// From the server's own metrics, before and after the run.
struct ServerFigures {
  std::optional<double> cpu_us_per_move;
  std::optional<double> memory_bytes;
  std::optional<double> commit_us;
};

// When a run started and ended, which tells it from any other.
using Period = std::pair<double, double>;

struct Report {
  Plan plan;
  Results results;
  std::vector<std::string> conditions;
  std::optional<ServerFigures> server;
  bool has_sought_rate = false;
  std::optional<double> max_rate;
  std::set<Period> merged_runs;
};

// Pairs of a label and a value.
std::vector<std::pair<std::string, std::string>> summarise(const Report& report);

std::string to_text(const Report& report);
std::string to_html(const Report& report);
std::string to_json(const Report& report);

// The settings that it was made with, as text.
std::map<std::string, std::string> settings_of(const Report& report);

// Reads what `to_json` wrote. Throws std::runtime_error, naming the file.
Report read_report(const std::string& file);

// Why the run does not pass, if it does not.
std::optional<std::string> failure_of(const Report& report);

}  // namespace ttt::load
