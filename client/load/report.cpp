// A report's facts and figures, in words.
#include "load/report.hpp"

#include <cmath>

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include "load/condition.hpp"

namespace ttt::load {
namespace {

using Parts = std::vector<std::string>;

std::string joined(const Parts& parts) {
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string in_units(double seconds) {
  return seconds > 0 && seconds < 1 ? fmt::format("{:g} ms", 1000 * seconds)
                                    : fmt::format("{:g} s", seconds);
}

std::string describe(const ServerFigures& server) {
  Parts parts;
  if (server.cpu_us_per_move)
    parts.push_back(fmt::format("{:.1f} \u00B5s of CPU a move", *server.cpu_us_per_move));
  if (server.memory_bytes)
    parts.push_back(fmt::format("{:.0f} MiB", *server.memory_bytes / (1 << 20)));
  if (server.commit_us) parts.push_back(format_latency(*server.commit_us) + " a commit");
  if (server.cores) parts.push_back(fmt::format("{:.0f}% of a core", 100 * *server.cores));
  return parts.empty() ? "no figures" : joined(parts);
}

std::string describe(const Latencies& latencies) {
  if (latencies.count() == 0) return "none";
  const auto at = [&](double fraction) { return format_latency(latencies.quantile_us(fraction)); };
  return fmt::format("p50 {}, p99 {}, p99.9 {}, max {}", at(0.5), at(0.99), at(0.999), at(1));
}

std::string describe_basis(const std::string& basis, const Results& results) {
  if (basis == "program") return "every byte, against a local run of the same program";
  if (basis != "model") return "only that all viewers saw the same; --program checks more";
  return results.games + results.warm_up_games > 0
             ? "every byte, turn and result, against a model of the rules"
             : "every byte and turn, against a model of the rules; no game ended, so no result";
}

std::string describe_settings(const Plan& plan) {
  Parts parts{joined(plan.games)};
  if (plan.hold_seconds) {
    parts.push_back("hold " + in_units(*plan.hold_seconds));
  } else {
    parts.push_back("duration " + in_units(plan.duration_seconds));
    parts.push_back("think " + in_units(plan.think_ms / 1000));
  }
  if (plan.warm_up_seconds > 0) parts.push_back("warm-up " + in_units(plan.warm_up_seconds));
  if (plan.ramp_seconds > 0) parts.push_back("ramp " + in_units(plan.ramp_seconds));
  if (plan.drop_rate > 0) parts.push_back(fmt::format("{:g}% of moves drop", 100 * plan.drop_rate));
  if (!plan.keys.empty()) parts.push_back("keys " + plan.keys);
  if (plan.threads > 1) parts.push_back(fmt::format("{} threads", plan.threads));
  parts.push_back(fmt::format("seed {}", plan.seed));
  return joined(parts);
}

std::string describe_scenario(const Plan& plan) {
  const Mix& mix = plan.mix;
  Parts parts;
  for (const auto& [share, name] : {std::pair<double, std::string>{mix.pairing, "pairing"},
                                    {mix.clocks, "clocks"},
                                    {mix.rematches, "rematches"},
                                    {mix.leavers, "leavers"},
                                    {mix.remembered, "remembered"},
                                    {mix.computer, "against " + mix.level}}) {
    if (share > 0) parts.push_back(fmt::format("{:g}% {}", 100 * share, name));
  }
  for (const auto& [count, name] :
       {std::pair<std::size_t, const char*>{plan.visitors(), "visitors"},
        {mix.entrants, "entrants of an arena"}}) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count, name));
  }
  return (plan.scenario.empty() ? "" : plan.scenario + ": ") +
         (parts.empty() ? "every match is an invite" : joined(parts));
}

}  // namespace

double Search::load_of(const Step& step) const {
  return goal == Goal::kMatches ? step.matches : step.rate.value_or(step.moves_per_second);
}

std::string with_commas(double number) {
  return fmt::to_string(fmt::group_digits(static_cast<std::uint64_t>(std::llround(number))));
}

std::string describe(const Search::Step& step) {
  return fmt::format(
      "{} matches{} for {:.0f} s: {} moves a second, p99 {}; {}", with_commas(step.matches),
      step.rate ? fmt::format(" at --rate {:.0f}", *step.rate) : "", step.seconds,
      with_commas(step.moves_per_second), step.p99_us ? format_latency(*step.p99_us) : "unknown",
      step.has_held ? "held" : step.why_not);
}

Rows circumstances_of(const Report& report) {
  const Plan& plan = report.plan;
  const std::string pace =
      plan.moves_per_second
          ? fmt::format("open loop at {:.10g} moves a second", *plan.moves_per_second)
          : "closed loop";
  Rows rows{{"load", fmt::format("{} matches and {} spectators over {} connections{}, {}",
                                 plan.matches, plan.all_spectators(), plan.sockets(),
                                 plan.shares_sockets() ? " that they share" : "", pace)},
            {"scenario", describe_scenario(plan)},
            {"settings", describe_settings(plan)}};
  if (const auto began = static_cast<std::time_t>(report.results.started_at); began > 0)
    rows.emplace_back("date", fmt::format("{:%F %T} UTC", fmt::gmtime(began)));
  if (report.release.empty()) return rows;
  const std::string& theirs = report.results.server_release;
  rows.emplace_back("versions", fmt::format("ttt-load {}, ttt-server {}", report.release,
                                            theirs.empty() ? "unknown" : theirs));
  rows.emplace_back("transport", report.transport + ", to " + plan.servers);
  return rows;
}

Rows findings_of(const Report& report) {
  const Results& results = report.results;
  Rows rows{{"time", fmt::format("{:.1f} s{}", results.seconds,
                                 results.was_interrupted ? ", interrupted" : "")},
            {"games", std::to_string(results.games)},
            {"moves", fmt::format("{} ({:.0f} a second), and {} invalid keys on purpose",
                                  results.moves, results.moves_per_second(), results.invalid_keys)},
            {"latency", describe(results.of_moves())}};
  for (const auto& [timing, name] : kTimings) {
    const Latencies& each = results.latencies[timing];
    if (timing != Timing::kMove && each.count() > 0)
      rows.emplace_back(name, fmt::format("{}, of {}", describe(each), each.count()));
  }
  rows.emplace_back("own CPU", fmt::format("{:.0f}% of a core", 100 * results.own_cpu));
  if (results.stolen_cpu >= 0.005) {
    rows.emplace_back("host", fmt::format("paused this virtual machine for {:.0f}% of the time",
                                          100 * results.stolen_cpu));
  }
  if (results.reconnections + results.retries > 0) {
    rows.emplace_back("recovered", fmt::format("{} lost links, {} requests retried",
                                               results.reconnections, results.retries));
  }
  if (report.server) rows.emplace_back("server", describe(*report.server));
  for (const std::string& basis : results.checked_against)
    rows.emplace_back("checked", describe_basis(basis, results));
  if (const std::optional<Search>& search = report.search) {
    rows.emplace_back(
        search->goal == Search::Goal::kRate ? "max rate" : "capacity",
        search->answer ? fmt::format("{:.0f} {}", *search->answer, search->unit()) : "none");
    if (search->gave_out) rows.emplace_back("gave out", search->gave_out->detail);
  }
  for (const Verdict& verdict : judge(report)) {
    rows.emplace_back(verdict.is_met ? "met" : "NOT MET", verdict.description);
  }
  rows.emplace_back("errors", std::to_string(results.error_count()));
  for (const auto& [cause, failure] : results.errors) {
    rows.emplace_back("", fmt::format("{} {}: {}", failure.count, cause, failure.first_message));
  }
  return rows;
}

std::string to_text(const Report& report) {
  std::string text;
  for (const Rows& rows :
       {circumstances_of(report), findings_of(report), Rows{{"verdict", verdict_on(report)}}}) {
    for (const auto& [label, value] : rows) text += fmt::format("{:<10} {}\n", label, value);
  }
  return text;
}

}  // namespace ttt::load
