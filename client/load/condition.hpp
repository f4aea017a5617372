// What --require asks of a run, such as `p99<5ms` or `moves_per_second>=10000`. In `compare`, it
// can also ask about the change from the old run, as in `p99<+10%`.
#pragma once

#include "load/report.hpp"

namespace ttt::load {

struct Percentile {
  Timing timing;
  double fraction;
};

// For names such as "p99" and "spectator.max".
std::optional<Percentile> percentile_named(std::string_view name);

std::string format_figure(const std::string& name, double value);

struct Condition {
  // Throws std::invalid_argument.
  explicit Condition(const std::string& text);

  bool holds_for(double actual) const;
  bool is_lower_bound() const { return comparison.starts_with('>'); }

  std::string name;
  std::string comparison;
  bool is_of_change = false;
  double bound;  // A latency is in microseconds, and a change in percent.
};

struct Verdict {
  std::string condition;
  std::optional<double> actual;  // Nothing if the run has no such figure, which is a failure.
  bool is_met;
  std::string description;
};

Verdict judge(const Report& report, const std::string& condition);
std::vector<Verdict> judge(const Report& report);

// Why the run's figure can meet no condition, however good it looks.
std::optional<std::string> why_void(const Report& report, const std::string& figure);

// Every figure that a condition can name.
std::map<std::string, std::optional<double>> figures_of(const Report& report);

}  // namespace ttt::load
