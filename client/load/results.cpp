#include "load/results.hpp"

#include <nlohmann/json.hpp>

#include <fmt/format.h>

#include "lc2/text.hpp"

namespace ttt::load {
namespace {

constexpr double kSaturated = 0.9;
constexpr double kNoticeablyStolen = 0.02;

bool was_bottleneck(const Results& results) {
  return results.own_cpu >= kSaturated;
}

}  // namespace

void Results::add_error(const std::string& cause, const std::string& message) {
  Failure& failure = errors[cause];
  if (failure.count++ == 0) failure.first_message = lc2::printable(message);
}

std::uint64_t Results::error_count() const {
  std::uint64_t count = 0;
  for (const auto& [cause, failure] : errors) count += failure.count;
  return count;
}

std::vector<std::string> warnings_for(const Results& results) {
  std::vector<std::string> warnings(results.limits_hit.begin(), results.limits_hit.end());
  if (was_bottleneck(results)) {
    warnings.push_back(fmt::format(
        "ttt-load was itself the bottleneck, using {:.0f}% of its core, so the server may be "
        "faster than this; run several, or share sockets with --connections",
        100 * results.own_cpu));
  }
  if (results.stolen_cpu >= kNoticeablyStolen) {
    warnings.push_back(
        fmt::format("this virtual machine was paused by its host for {:.0f}% of the time, which "
                    "shows as latency",
                    100 * results.stolen_cpu));
  }
  if (results.unsent_moves > results.moves / 100 && results.errors.empty()) {
    warnings.push_back(fmt::format(
        "the rate was not reached: {} moves came due with no match ready, and their wait counts as "
        "latency; lower --rate or --think, or raise --matches",
        results.unsent_moves));
  }
  return warnings;
}

std::string format_latency(double microseconds) {
  if (microseconds < 999.5) return fmt::format("{:.0f} \u00B5s", microseconds);
  return microseconds < 999'500 ? fmt::format("{:.3g} ms", microseconds / 1e3)
                                : fmt::format("{:.2f} s", microseconds / 1e6);
}

std::vector<std::pair<std::string, std::string>> summarise(const Plan& plan,
                                                           const Results& results) {
  const auto at = [&](double fraction) {
    return format_latency(results.latencies.quantile_us(fraction));
  };
  const std::string pace =
      plan.moves_per_second ? fmt::format("open loop at {} moves a second", *plan.moves_per_second)
                            : "closed loop";
  std::vector<std::pair<std::string, std::string>> rows{
      {"load", fmt::format("{} matches and {} spectators over {} connections, {}", plan.matches,
                           std::uint64_t{plan.matches} * plan.spectators, plan.sockets(), pace)},
      {"time",
       fmt::format("{:.1f} s{}", results.seconds, results.was_interrupted ? ", interrupted" : "")},
      {"games", std::to_string(results.games)},
      {"moves", fmt::format("{} ({:.0f} a second), and {} invalid keys on purpose", results.moves,
                            results.moves_per_second(), results.invalid_keys)},
      {"latency", results.moves == 0 ? "none"
                                     : fmt::format("p50 {}, p99 {}, p99.9 {}, max {}", at(0.5),
                                                   at(0.99), at(0.999), at(1))},
      {"own CPU", fmt::format("{:.0f}% of a core", 100 * results.own_cpu)}};
  if (results.reconnections + results.retries > 0) {
    rows.emplace_back("recovered", fmt::format("{} lost links, {} requests retried",
                                               results.reconnections, results.retries));
  }
  rows.emplace_back("errors", std::to_string(results.error_count()));
  for (const auto& [cause, failure] : results.errors) {
    rows.emplace_back("", fmt::format("{} {}: {}", failure.count, cause, failure.first_message));
  }
  return rows;
}

std::string to_text(const Plan& plan, const Results& results) {
  std::string text;
  for (const auto& [label, value] : summarise(plan, results)) {
    text += fmt::format("{:<10} {}\n", label, value);
  }
  return text;
}

std::string to_json(const Results& results) {
  const auto at = [&](double fraction) {
    return std::llround(results.latencies.quantile_us(fraction));
  };
  auto causes = nlohmann::ordered_json::object();
  for (const auto& [cause, failure] : results.errors) causes[cause] = failure.count;
  const nlohmann::ordered_json json{
      {"games", results.games},
      {"moves", results.moves},
      {"errors", results.error_count()},
      {"moves_per_second", results.moves_per_second()},
      {"latency_us", {{"p50", at(0.5)}, {"p99", at(0.99)}, {"p999", at(0.999)}, {"max", at(1)}}},
      {"errors_by_cause", causes},
      {"seconds", results.seconds},
      {"invalid_keys", results.invalid_keys},
      {"unsent_moves", results.unsent_moves},
      {"reconnections", results.reconnections},
      {"retries", results.retries},
      {"own_cpu", results.own_cpu},
      {"stolen_cpu", results.stolen_cpu},
      {"was_bottleneck", was_bottleneck(results)},
      {"interrupted", results.was_interrupted},
      {"warnings", warnings_for(results)}};
  return json.dump() + '\n';
}

}  // namespace ttt::load
