#include "load/merge.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>

#include <fmt/format.h>

namespace ttt::load {
namespace {

// Below this share of the time together, the whole was not under the whole load.
constexpr double kMostlyTogether = 0.9;

// Returns for how many seconds all were running.
double check_overlap(const std::vector<std::string>& files, const std::vector<Report>& reports) {
  double together = reports.front().results.ended_at - reports.front().results.started_at;
  for (std::size_t at = 0; at < reports.size(); ++at) {
    for (std::size_t other = 0; other < at; ++other) {
      const Results& first = reports[other].results;
      const Results& second = reports[at].results;
      together = std::min(together, std::min(first.ended_at, second.ended_at) -
                                        std::max(first.started_at, second.started_at));
      if (together <= 0) {
        throw std::runtime_error(fmt::format(
            "{} and {} did not run at the same time; start them with --start-at, or use 'compare'",
            files[other], files[at]));
      }
    }
  }
  return together;
}

// A merged report beside one of its parts would count that part twice.
std::set<Period> distinct_runs(const std::vector<std::string>& files,
                               const std::vector<Report>& reports) {
  std::map<Period, std::size_t> first_seen;
  std::set<Period> runs;
  for (std::size_t at = 0; at < reports.size(); ++at) {
    std::set<Period> own = reports[at].merged_runs;
    if (own.empty()) own.emplace(reports[at].results.started_at, reports[at].results.ended_at);
    for (const Period& run : own) {
      if (const auto [seen, is_new] = first_seen.emplace(run, at); !is_new) {
        throw std::runtime_error(
            fmt::format("{} and {} hold the same run", files[seen->second], files[at]));
      }
    }
    runs.merge(own);
  }
  return runs;
}

}  // namespace

Report merge(const std::vector<std::string>& files) {
  std::vector<Report> reports(files.size());
  std::ranges::transform(files, reports.begin(), read_report);
  const double together = check_overlap(files, reports);
  std::set<Period> runs = distinct_runs(files, reports);

  std::ranges::sort(reports, {}, [](const Report& each) { return each.results.started_at; });
  Report all = reports.front();
  all.search.reset();
  all.merged_runs = std::move(runs);
  for (const Report& each : std::span(reports).subspan(1)) {
    all.plan.connections = static_cast<std::uint32_t>(all.plan.sockets() + each.plan.sockets());
    all.plan.matches += each.plan.matches;
    all.plan.mix.entrants += each.plan.mix.entrants;
    all.plan.threads += each.plan.threads;
    const auto rate = std::exchange(all.plan.moves_per_second, std::nullopt);
    if (rate && each.plan.moves_per_second)
      all.plan.moves_per_second = *rate + *each.plan.moves_per_second;
    if (each.plan.games != all.plan.games || each.plan.scenario != all.plan.scenario ||
        each.plan.duration_seconds != all.plan.duration_seconds) {
      all.results.limits_hit.insert(
          "the runs differ in --game, --scenario or --duration; the settings given are the "
          "earliest's");
    }
    all.results.add(each.results);
    if (!all.server) all.server = each.server;
    for (const std::string& condition : each.conditions) {
      if (std::ranges::count(all.conditions, condition) == 0) all.conditions.push_back(condition);
    }
  }
  const double share = together / (all.results.ended_at - all.results.started_at);
  if (share < kMostlyTogether) {
    all.results.limits_hit.insert(
        fmt::format("the runs were all under way for only {:.0f}% of the time", 100 * share));
  }
  return all;
}

}  // namespace ttt::load
