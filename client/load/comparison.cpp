#include "load/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include <fmt/format.h>

namespace ttt::load {
namespace {

constexpr double kWidthOfABin = 0.01;
constexpr double kNoiseOfASearch = 0.08;  // A few steps back, for confirmations that failed.

// Neighbouring samples are alike, so it goes by the means of a few long stretches.
std::optional<double> noise_over_time(std::span<const Sample> samples, double Sample::* figure) {
  constexpr std::size_t kStretches = 5;
  constexpr double kStudentsT = 2.78;  // For five values.
  if (samples.size() < kStretches) return std::nullopt;
  std::array<double, kStretches> means{};
  const std::size_t length = samples.size() / kStretches;
  for (std::size_t at = 0; at < length * kStretches; ++at)
    means[at / length] += samples[at].*figure / static_cast<double>(length);
  const double mean = std::reduce(means.begin(), means.end()) / kStretches;
  double squares = 0;
  for (const double each : means) squares += (each - mean) * (each - mean);
  if (mean <= 0) return std::nullopt;
  return kStudentsT * std::sqrt(squares / (kStretches - 1) / kStretches) / mean;
}

// A percentile of few values is uncertain even if the server never changes.
double noise_of_sampling(const Latencies& latencies, double fraction) {
  const double reach =
      2 * std::sqrt(fraction * (1 - fraction) / static_cast<double>(latencies.count()));
  return (latencies.quantile_us(std::min(1.0, fraction + reach)) -
          latencies.quantile_us(std::max(0.0, fraction - reach))) /
         2 / latencies.quantile_us(fraction);
}

// In percent.
std::optional<double> change_in(const Comparison& comparison, const std::string& figure) {
  const std::optional<double> before = figures_of(comparison.before)[figure];
  const std::optional<double> after = figures_of(comparison.after)[figure];
  if (!before || !after) return std::nullopt;
  if (*before == 0) return *after == 0 ? 0 : std::numeric_limits<double>::infinity();
  return 100 * (*after / *before - 1);
}

std::string remark_on(const Comparison& comparison, const std::string& figure, double change) {
  const std::optional<double> before = noise_in(comparison.before, figure);
  const std::optional<double> after = noise_in(comparison.after, figure);
  if (!before || !after) return "";
  const double noise = 100 * std::hypot(*before, *after * (1 + change / 100));
  return std::abs(change) > noise
             ? ""
             : fmt::format("within the runs' noise of {:.0f}%", std::ceil(noise));
}

std::optional<std::string> why_void(const Comparison& comparison, const std::string& figure) {
  for (const auto& [report, age] :
       {std::pair{&comparison.before, "old"}, {&comparison.after, "new"}}) {
    if (const auto why = why_void(*report, figure))
      return fmt::format("in the {} report {}", age, *why);
  }
  return std::nullopt;
}

Verdict judge(const Comparison& comparison, const std::string& text) {
  const Condition condition(text);
  if (!condition.is_of_change) return judge(comparison.after, text);
  const std::optional<double> change = change_in(comparison, condition.name);
  if (!change) return {text, change, false, text + ", which the runs did not both measure"};
  std::string description = fmt::format("{}, with {:+.1f}%", text, *change);
  if (const std::string remark = remark_on(comparison, condition.name, *change); !remark.empty())
    description += ", which is " + remark;
  const std::optional<std::string> objection = why_void(comparison, condition.name);
  if (objection) description += ", but " + *objection;
  return {text, change, !objection && condition.holds_for(*change), description};
}

}  // namespace

std::optional<double> noise_in(const Report& report, const std::string& figure) {
  const Results& results = report.results;
  if (figure == "max_matches" || figure == "max_rate") return kNoiseOfASearch;
  if (figure == "moves_per_second")
    return noise_over_time(results.samples, &Sample::moves_per_second);
  const std::optional<Percentile> percentile = percentile_named(figure);
  if (!percentile || results.latencies[percentile->timing].count() == 0) return std::nullopt;
  double Sample::* nearest = percentile->fraction > 0.99 ? &Sample::max_us : &Sample::p99_us;
  if (percentile->fraction == 0.5) nearest = &Sample::p50_us;
  const bool is_sampled = percentile->timing == Timing::kMove;
  return std::max({kWidthOfABin,
                   is_sampled ? noise_over_time(results.samples, nearest).value_or(0) : 0,
                   noise_of_sampling(results.latencies[percentile->timing], percentile->fraction)});
}

std::vector<Verdict> judge(const Comparison& comparison) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(comparison.conditions.size());
  for (const std::string& text : comparison.conditions) verdicts.push_back(judge(comparison, text));
  return verdicts;
}

std::optional<std::string> failure_of(const Comparison& comparison) {
  if (comparison.conditions.empty()) return std::nullopt;
  if (const std::uint64_t errors = comparison.after.results.error_count(); errors > 0)
    return fmt::format("the new run had {} errors", errors);
  if (comparison.before.results.was_interrupted) return "the old run was cut short";
  for (const Verdict& verdict : judge(comparison)) {
    if (!verdict.is_met) return "not met: " + verdict.description;
  }
  return std::nullopt;
}

std::vector<std::string> warnings_for(const Comparison& comparison) {
  std::vector<std::string> warnings;
  for (const auto& [report, age] :
       {std::pair{&comparison.before, "old"}, {&comparison.after, "new"}}) {
    for (const std::string& warning : warnings_for(*report))
      warnings.push_back(fmt::format("in the {} report, {}", age, warning));
  }
  const std::string& old_transport = comparison.before.transport;
  const std::string& new_transport = comparison.after.transport;
  if (!old_transport.empty() && !new_transport.empty() && old_transport != new_transport) {
    warnings.push_back(
        fmt::format("the runs' transports differ: {}, and then {}", old_transport, new_transport));
  }
  auto after = settings_of(comparison.after);
  const auto was_sought = [&](Search::Goal goal) {
    return comparison.before.search && comparison.before.search->goal == goal &&
           comparison.after.search && comparison.after.search->goal == goal;
  };
  for (const auto& [name, before] : settings_of(comparison.before)) {
    if (before == after[name] || (name == "rate" && was_sought(Search::Goal::kRate)) ||
        (name == "matches" && was_sought(Search::Goal::kMatches))) {
      continue;
    }
    warnings.push_back(
        fmt::format("the runs' settings differ: {} was {}, and is {}", name, before, after[name]));
  }
  return warnings;
}

std::vector<std::array<std::string, 5>> rows_of(const Comparison& comparison) {
  auto before = figures_of(comparison.before);
  auto after = figures_of(comparison.after);
  std::vector<std::array<std::string, 5>> rows{{"", "old", "new", "change"}};
  for (const char* name :
       {"moves_per_second", "max_rate", "max_matches", "p50", "p99", "p999", "max", "spectator.p99",
        "connect.p99", "open.p99", "resume.p99", "list.p99", "errors", "server_cpu_us_per_move",
        "server_memory_bytes", "server_commit_us"}) {
    const auto shown = [&](const std::optional<double>& value) -> std::string {
      if (!value) return "-";
      return percentile_named(name) ? format_latency(*value)
                                    : fmt::format("{:.10g}", std::round(*value * 10) / 10);
    };
    if (!before[name] && !after[name]) continue;
    rows.push_back({name, shown(before[name]), shown(after[name])});
    if (const std::optional<double> change = change_in(comparison, name);
        change && before[name] > 0) {
      rows.back()[3] = fmt::format("{:+.1f}%", *change);
      rows.back()[4] = remark_on(comparison, name, *change);
    }
  }
  return rows;
}

std::string to_text(const Comparison& comparison) {
  std::string text;
  for (const auto& [name, before, after, change, remark] : rows_of(comparison)) {
    text += fmt::format("{:<22} {:>12} {:>12} {:>9}{}\n", name, before, after, change,
                        remark.empty() ? "" : "  " + remark);
  }
  for (const Verdict& verdict : judge(comparison))
    text += fmt::format("{:<10} {}\n", verdict.is_met ? "met" : "NOT MET", verdict.description);
  return text;
}

}  // namespace ttt::load
