// What --require asks of a run, such as `p99<5ms` or `moves_per_second>=10000`.
#pragma once

#include "load/report.hpp"

namespace ttt::load {

bool is_latency(const std::string& name);

struct Condition {
  // Throws std::invalid_argument.
  explicit Condition(const std::string& text);

  bool holds_for(double actual) const;
  bool is_lower_bound() const { return comparison.starts_with('>'); }

  std::string name;
  std::string comparison;
  double bound;  // A latency is in microseconds.
};

struct Verdict {
  std::string condition;
  std::optional<double> actual;  // Nothing if the run has no such figure, which is a failure.
  bool is_met;
};

std::vector<Verdict> judge(const Report& report);
std::string describe(const Verdict& verdict);

// Every figure that a condition can name.
std::map<std::string, std::optional<double>> figures_of(const Report& report);

}  // namespace ttt::load
