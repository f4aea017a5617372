#include "load/condition.hpp"

#include <charconv>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "lc2/text.hpp"
#include "lc2/times.hpp"

namespace ttt::load {
namespace {

void check_name(const std::string& name) {
  const auto figures = figures_of({.server = ServerFigures(), .has_sought_rate = true});
  if (figures.contains(name)) return;
  std::vector<std::string_view> known;
  known.reserve(figures.size());
  for (const auto& [each, value] : figures) known.emplace_back(each);
  const auto meant = lc2::closest_word(name, known);
  throw std::invalid_argument(fmt::format("a run has no figure '{}'; {}", name,
                                          meant ? fmt::format("did you mean '{}'?", *meant)
                                                : "use p50, p99, p999, max or a number of --json"));
}

double parse_bound(const std::string& name, std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const std::string_view unit(end, text.end());
  if (error != std::errc() || !std::isfinite(number) || (!is_latency(name) && !unit.empty())) {
    throw std::invalid_argument(fmt::format("'{}' is not a number", text));
  }
  if (!is_latency(name) || unit == "us" || unit == "\u00B5s" || unit == "\u03BCs") return number;
  if (unit.empty())
    throw std::invalid_argument(fmt::format("a latency needs its unit, as in {}<5ms", name));
  return lc2::parse_time(text, {}, std::chrono::hours(24)) / std::chrono::microseconds(1);
}

}  // namespace

bool is_latency(const std::string& name) {
  return name == "p50" || name == "p99" || name == "p999" || name == "max";
}

Condition::Condition(const std::string& text) {
  std::string tight = lc2::to_lower(text);
  std::erase_if(tight, lc2::is_space);
  const std::size_t start = tight.find_first_of("<>=");
  const std::size_t end = tight.find_first_not_of("<>=", start);
  if (end != std::string::npos) comparison = tight.substr(start, end - start);
  if (comparison == "=") comparison = "==";
  if (comparison != "<" && comparison != "<=" && comparison != ">" && comparison != ">=" &&
      comparison != "==") {
    throw std::invalid_argument(
        fmt::format("'{}' is not a condition such as 'p99<5ms', in quotes", text));
  }
  name = tight.substr(0, start);
  check_name(name);
  bound = parse_bound(name, std::string_view(tight).substr(end));
}

bool Condition::holds_for(double actual) const {
  if (actual == bound) return comparison.ends_with('=');
  return comparison.front() == (actual < bound ? '<' : '>');
}

std::vector<Verdict> judge(const Report& report) {
  auto figures = figures_of(report);
  std::vector<Verdict> verdicts;
  for (const std::string& text : report.conditions) {
    const Condition condition(text);
    const std::optional<double> actual = figures[condition.name];
    verdicts.push_back({text, actual, actual && condition.holds_for(*actual)});
  }
  return verdicts;
}

std::string describe(const Verdict& verdict) {
  if (!verdict.actual) return verdict.condition + ", which this run did not measure";
  return fmt::format("{}, with {}", verdict.condition,
                     is_latency(Condition(verdict.condition).name)
                         ? format_latency(*verdict.actual)
                         : fmt::format("{:.10g}", std::round(*verdict.actual * 100) / 100));
}

}  // namespace ttt::load
