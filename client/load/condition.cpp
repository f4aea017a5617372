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
  const auto figures = figures_of({.server = ServerFigures()});
  if (figures.contains(name)) return;
  std::vector<std::string_view> known;
  known.reserve(figures.size());
  for (const auto& [each, value] : figures) known.emplace_back(each);
  const auto meant = lc2::closest_word(name, known);
  throw std::invalid_argument(
      fmt::format("a run has no figure '{}'; {}", name,
                  meant ? fmt::format("did you mean '{}'?", *meant)
                        : "use p50, p95, p99, p999, max or a number of --json"));
}

double parse_change(std::string_view text) {
  double percent = 0;
  const char* end = text.end() - 1;
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  if (!has_sign || std::from_chars(text.begin() + 1, end, percent).ptr != end || text.size() < 3 ||
      !std::isfinite(percent) || percent < 0) {
    throw std::invalid_argument(fmt::format("'{}' is not a change such as +10% or -5%", text));
  }
  return text.starts_with('-') ? -percent : percent;
}

double parse_bound(const std::string& name, std::string_view text) {
  const bool is_latency = percentile_named(name).has_value();
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const std::string_view unit(end, text.end());
  if (error != std::errc() || !std::isfinite(number) || (!is_latency && !unit.empty())) {
    throw std::invalid_argument(fmt::format("'{}' is not a number", text));
  }
  if (!is_latency || unit == "us" || unit == "\u00B5s" || unit == "\u03BCs") return number;
  if (unit.empty())
    throw std::invalid_argument(fmt::format("a latency needs its unit, as in {}<5ms", name));
  return lc2::parse_time(text, {}, std::chrono::hours(24)) / std::chrono::microseconds(1);
}

}  // namespace

std::optional<Percentile> percentile_named(std::string_view name) {
  for (const auto& [timing, thing] : kTimings) {
    for (const auto& [percentile, fraction] : kPercentiles) {
      if (name == percentile || name == fmt::format("{}.{}", thing, percentile))
        return Percentile{timing, fraction};
    }
  }
  return std::nullopt;
}

std::string format_figure(const std::string& name, double value) {
  if (percentile_named(name) || name.find("_us") != std::string::npos) return format_latency(value);
  if (name.ends_with("_bytes")) return fmt::format("{:.1f} MiB", value / (1 << 20));
  return fmt::format("{:.10g}", std::round(value * 100) / 100);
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
  const std::string_view rest = std::string_view(tight).substr(end);
  is_of_change = rest.ends_with('%');
  bound = is_of_change ? parse_change(rest) : parse_bound(name, rest);
}

bool Condition::holds_for(double actual) const {
  if (actual == bound) return comparison.ends_with('=');
  return comparison.front() == (actual < bound ? '<' : '>');
}

std::optional<std::string> why_void(const Report& report, const std::string& figure) {
  if (report.results.was_interrupted) return "the run was cut short";
  // With no thinking, the moves that were not sent show in the latencies themselves.
  if (percentile_named(figure) && report.plan.think_ms > 0 && report.results.has_missed_rate())
    return "the run did not reach its --rate";
  return std::nullopt;
}

Verdict judge(const Report& report, const std::string& condition) {
  const Condition parsed(condition);
  const std::optional<double> actual = figures_of(report)[parsed.name];
  if (!actual) return {condition, actual, false, condition + ", which this run did not measure"};
  const std::optional<std::string> objection = why_void(report, parsed.name);
  return {condition, actual, !objection && parsed.holds_for(*actual),
          fmt::format("{}, with {}{}", condition, format_figure(parsed.name, *actual),
                      objection ? ", but " + *objection : "")};
}

std::vector<Verdict> judge(const Report& report) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(report.conditions.size());
  for (const std::string& condition : report.conditions)
    verdicts.push_back(judge(report, condition));
  return verdicts;
}

}  // namespace ttt::load
