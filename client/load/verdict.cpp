// Whether a run passed, and how far its figures can be trusted.
#include <fmt/ranges.h>

#include "load/condition.hpp"

namespace ttt::load {
namespace {

constexpr double kStolenEnoughToDoubt = 0.1;

void add_doubts_of_conditions(const Report& report, std::vector<std::string>& warnings) {
  for (const std::string& text : report.conditions) {
    const std::optional<Percentile> percentile = percentile_named(Condition(text).name);
    if (!percentile || percentile->fraction == 1) continue;
    const std::uint64_t count = report.results.latencies[percentile->timing].count();
    if (count == 0 || static_cast<double>(count) * (1 - percentile->fraction) >= 1) continue;
    warnings.push_back(
        fmt::format("{} rests on only {} measurements; raise --duration", text, count));
  }
}

std::string verdict_on_search(const Report& report) {
  const Search& search = *report.search;
  std::vector<std::string> met = report.conditions;
  met.emplace_back("no errors");
  const bool is_of_matches = search.goal == Search::Goal::kMatches;
  const std::string found =
      fmt::format("The server held {} {}, with {}", with_commas(*search.answer),
                  is_of_matches ? "concurrent matches" : search.unit(), fmt::join(met, " and "));
  return search.gave_out ? fmt::format("{}; {}.", found, search.gave_out->detail) : found + '.';
}

}  // namespace

std::vector<std::string> warnings_for(const Report& report) {
  const Results& results = report.results;
  std::vector<std::string> warnings(results.limits_hit.begin(), results.limits_hit.end());
  if (results.was_interrupted)
    warnings.push_back(fmt::format("the run was cut short, after {:.1f} s", results.seconds));
  if (results.was_bottleneck()) {
    warnings.push_back(fmt::format(
        "ttt-load was itself the bottleneck, using {:.0f}% of its core, so the server may be "
        "faster than this; raise --threads, run several, or share sockets with --connections",
        100 * results.own_cpu));
  }
  if (results.stolen_cpu >= kStolenEnoughToDoubt) {
    warnings.push_back(
        fmt::format("this virtual machine was paused by its host for {:.0f}% of the time, which "
                    "shows as latency",
                    100 * results.stolen_cpu));
  }
  if (results.stalls > 0) {
    warnings.push_back(
        fmt::format("the server answered nothing for {:.1f} s, in {} stall{}{}",
                    results.stalled_seconds, results.stalls, results.stalls == 1 ? "" : "s",
                    results.prevented_moves == 0
                        ? ""
                        : fmt::format("; the latencies include {} moves that this prevented",
                                      results.prevented_moves)));
  }
  if (results.has_missed_rate() && results.errors.empty()) {
    warnings.push_back(fmt::format(
        "the rate was not reached: {} moves came due with no match ready; lower --rate or "
        "--think, or raise --matches",
        results.unsent_moves));
  }
  add_doubts_of_conditions(report, warnings);
  return warnings;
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
    if (!verdict.is_met) return "not met: " + verdict.description;
  }
  if (!report.search || report.search->answer) return std::nullopt;
  return report.search->goal == Search::Goal::kRate ? "no rate was found that holds"
                                                    : "no number of matches was found that holds";
}

std::string verdict_on(const Report& report) {
  if (const auto failure = failure_of(report)) return fmt::format("Failed: {}.", *failure);
  if (report.search) return verdict_on_search(report);
  const Results& results = report.results;
  const char* outcome = report.conditions.empty() ? "No errors" : "Passed";
  const Latencies& moves = results.of_moves();
  return fmt::format(
      "{}: {} matches made {} moves a second for {:.1f} s{}.",
      results.was_interrupted ? "Cut short" : outcome, with_commas(report.plan.matches),
      with_commas(results.moves_per_second()), results.seconds,
      moves.count() == 0
          ? ""
          : ", and 99% were answered within " + format_latency(moves.quantile_us(0.99)));
}

}  // namespace ttt::load
