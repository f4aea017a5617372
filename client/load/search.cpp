#include "load/search.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "load/condition.hpp"

namespace ttt::load {
namespace {

constexpr int kMostHalvings = 10;
constexpr double kCloseEnough = 0.04;
constexpr double kConfirmationLength = 3;
constexpr std::uint32_t kMostMatchesAtFirst = 1'000;

// A lower bound, as on moves a second, only gets easier with the load. So it does not steer the
// search, and is judged at the end. So is a figure that a short run may not have.
std::optional<Obstacle> obstacle_in(const Report& report) {
  const Results& results = report.results;
  if (results.obstacle) return results.obstacle;
  if (!results.errors.empty() || results.moves == 0) return Obstacle{"errors", *failure_of(report)};
  std::optional<std::string> unmet;
  if (results.has_missed_rate()) unmet = "the rate was not reached";
  for (const Verdict& verdict : judge(report)) {
    if (!verdict.is_met && verdict.actual && !Condition(verdict.condition).is_lower_bound())
      unmet = "it missed " + verdict.description;
  }
  if (!unmet) return std::nullopt;
  if (!results.was_bottleneck()) return Obstacle{"requirement", *unmet};
  return Obstacle{"generator",
                  "ttt-load gave out before the server did, so the server may take more; raise "
                  "--threads, or run several"};
}

// Too much load can make a server silent or unreachable, but must never make it wrong. A server
// that falls silent may end games for their deadlines, so then only its turns and results are
// excused.
bool is_server_wrong(const Results& results) {
  const auto has = [&](const char* cause) { return results.errors.contains(cause); };
  return has("wrong_byte") || has("wrong_list") ||
         ((has("wrong_turn") || has("wrong_result")) && !has("no_answer"));
}

class Searcher {
 public:
  Searcher(Search::Goal goal, Plan plan, const Trials& trials)
      : search_{goal}, plan_(std::move(plan)), trials_(trials) {
    plan_.stops_at_error = true;
  }

  const Report& last() const { return last_; }

  // With no load, it runs the plan as it is.
  bool holds_at(std::optional<double> load) {
    if (load && search_.goal == Search::Goal::kRate) plan_.moves_per_second = load;
    if (load && search_.goal == Search::Goal::kMatches)
      plan_.matches = static_cast<std::uint32_t>(*load);
    last_ = run_step();
    const Results& results = last_.results;
    const std::optional<Obstacle> obstacle = obstacle_in(last_);
    note_step(obstacle);
    const bool may_be_overload =
        results.obstacle || (search_.goal == Search::Goal::kMatches && lowest > 0);
    is_cut_short_ = results.was_interrupted || is_server_wrong(results) ||
                    (!results.errors.empty() && !may_be_overload);
    if (obstacle && load && !results.was_interrupted) {
      search_.gave_out = {obstacle->kind, fmt::format("at {} {}, {}", with_commas(*load),
                                                      search_.unit(), obstacle->detail)};
    }
    return !obstacle && !is_cut_short_;
  }

  // One slow write to a disk can fail a short run, so matches that miss a requirement get a second
  // try.
  bool can_hold(double load) {
    const std::optional<Obstacle> earlier = search_.gave_out;
    if (holds_at(load)) return true;
    if (is_cut_short_ || search_.goal == Search::Goal::kRate ||
        search_.gave_out->kind != "requirement" || !holds_at(load)) {
      return false;
    }
    search_.gave_out = earlier;
    return true;
  }

  void narrow() {
    for (int step = 0; step < kMostHalvings && !is_cut_short_ &&
                       highest - lowest > std::max(1.0, kCloseEnough * highest);
         ++step) {
      const double middle = std::round((lowest + highest) / 2);
      if (middle < plan_.threads) return;
      (can_hold(middle) ? lowest : highest) = middle;
    }
  }

  Report confirm(double step_back, int most_tries) {
    plan_.duration_seconds *= kConfirmationLength;
    for (int step = 0; step < most_tries && !is_cut_short_ && !search_.answer; ++step) {
      const double load = std::round(lowest * std::pow(step_back, step));
      if (load < plan_.threads) break;
      if (holds_at(load)) search_.answer = load;
    }
    if (!search_.answer && lowest > 0) {
      last_.results.limits_hit.insert(fmt::format(
          "{:.0f} {} held in a short run, but was not confirmed", lowest, search_.unit()));
    }
    if (search_.gave_out && search_.gave_out->kind == "generator")
      last_.results.limits_hit.insert(search_.gave_out->detail);
    last_.search = std::move(search_);
    return std::move(last_);
  }

  double lowest = 0;  // That held.
  double highest = 0;

 private:
  // An earlier step may have killed the server, and the steps so far are still worth reporting.
  Report run_step() try { return trials_.run(plan_); } catch (const std::runtime_error& error) {
    if (search_.steps.empty()) throw;
    Report failed{plan_, {}, last_.conditions, last_.transport, last_.release};
    failed.results.add_error("connection", error.what());
    return failed;
  }

  void note_step(const std::optional<Obstacle>& obstacle) {
    auto figures = figures_of(last_);
    search_.steps.push_back({.matches = plan_.matches,
                             .rate = plan_.moves_per_second,
                             .seconds = last_.results.seconds,
                             .moves_per_second = last_.results.moves_per_second(),
                             .p50_us = figures["p50"],
                             .p99_us = figures["p99"],
                             .server_cores = figures["server_cores"],
                             .has_held = !obstacle,
                             .why_not = obstacle ? obstacle->detail : ""});
    trials_.on_step(search_.steps.back());
  }

  Search search_;
  Plan plan_;
  const Trials& trials_;
  Report last_;
  bool is_cut_short_ = false;
};

}  // namespace

Report find_rate(Plan plan, const Trials& trials) {
  Searcher searcher(Search::Goal::kRate, std::move(plan), trials);
  searcher.holds_at(std::nullopt);  // In closed loop, which bounds the search.
  searcher.highest = searcher.last().results.moves_per_second();
  const bool was_bottleneck = searcher.last().results.was_bottleneck();
  searcher.narrow();
  Report report = searcher.confirm(0.85, 5);
  if (report.search->answer && !report.search->gave_out) {
    report.results.limits_hit.insert(
        was_bottleneck ? "ttt-load gave out before the server did, so the server may take more"
                       : "every rate that was tried held, so more --matches or less --think may "
                         "find a higher one");
  }
  return report;
}

Report find_matches(Plan plan, const Trials& trials) {
  const double ceiling = plan.matches;
  double next = std::max(std::min(plan.matches / 8, kMostMatchesAtFirst), plan.threads);
  Searcher searcher(Search::Goal::kMatches, std::move(plan), trials);
  while (searcher.lowest < ceiling && searcher.can_hold(next)) {
    searcher.lowest = next;
    next = std::min(2 * next, ceiling);
  }
  searcher.highest = next;
  searcher.narrow();
  // The steps are small, so that one unlucky run costs the answer little.
  Report report = searcher.confirm(0.97, 12);
  if (report.search->answer && !report.search->gave_out) {
    report.search->gave_out = {"ceiling", "nothing gave out, so raise --matches to find its limit"};
  }
  return report;
}

}  // namespace ttt::load
