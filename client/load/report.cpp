#include "load/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "load/condition.hpp"

namespace ttt::load {
namespace {

std::string describe(const ServerFigures& server) {
  std::vector<std::string> parts;
  if (server.cpu_us_per_move)
    parts.push_back(fmt::format("{:.1f} \u00B5s of CPU a move", *server.cpu_us_per_move));
  if (server.memory_bytes)
    parts.push_back(fmt::format("{:.0f} MiB", *server.memory_bytes / (1 << 20)));
  if (server.commit_us) parts.push_back(format_latency(*server.commit_us) + " a commit");
  return parts.empty() ? "no figures" : fmt::to_string(fmt::join(parts, ", "));
}

std::string describe_basis(const std::string& basis) {
  if (basis == "model") return "every byte, turn and result, against a model of the rules";
  return basis == "program" ? "every byte, against a local run of the same program"
                            : "only that all viewers saw the same; --program checks more";
}

}  // namespace

std::vector<std::pair<std::string, std::string>> summarise(const Report& report) {
  const Plan& plan = report.plan;
  const Results& results = report.results;
  const auto at = [&](double fraction) {
    return format_latency(results.latencies.quantile_us(fraction));
  };
  const std::string pace =
      plan.moves_per_second
          ? fmt::format("open loop at {:.10g} moves a second", *plan.moves_per_second)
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
  if (report.server) rows.emplace_back("server", describe(*report.server));
  for (const std::string& basis : results.checked_against)
    rows.emplace_back("checked", describe_basis(basis));
  if (report.has_sought_rate) {
    rows.emplace_back("max rate", report.max_rate
                                      ? fmt::format("{:.0f} moves a second", *report.max_rate)
                                      : "none");
  }
  for (const Verdict& verdict : judge(report)) {
    rows.emplace_back(verdict.is_met ? "met" : "NOT MET", describe(verdict));
  }
  rows.emplace_back("errors", std::to_string(results.error_count()));
  for (const auto& [cause, failure] : results.errors) {
    rows.emplace_back("", fmt::format("{} {}: {}", failure.count, cause, failure.first_message));
  }
  return rows;
}

std::string to_text(const Report& report) {
  std::string text;
  for (const auto& [label, value] : summarise(report)) {
    text += fmt::format("{:<10} {}\n", label, value);
  }
  return text;
}

std::optional<std::string> failure_of(const Report& report) {
  const Results& results = report.results;
  if (!results.errors.empty()) {
    const auto& [cause, failure] = *results.errors.begin();
    return fmt::format("{} errors, such as {}: {}", results.error_count(), cause,
                       failure.first_message);
  }
  if (results.moves == 0) return "no move was completed; raise --duration, or lower --think";
  for (const Verdict& verdict : judge(report)) {
    if (!verdict.is_met) return "not met: " + describe(verdict);
  }
  if (report.has_sought_rate && !report.max_rate) return "no rate was found that holds";
  return std::nullopt;
}

}  // namespace ttt::load
