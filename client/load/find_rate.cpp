#include "load/find_rate.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "load/condition.hpp"

namespace ttt::load {
namespace {

constexpr int kMostHalvings = 10;
constexpr double kCloseEnough = 0.04;
constexpr int kMostConfirmations = 5;
constexpr double kConfirmationLength = 3;
constexpr double kStepBack = 0.85;

// A lower bound, as on moves a second, only gets easier with the rate. So it does not steer the
// search, and is judged at the end.
bool holds(const Report& report) {
  return report.results.moves > 0 && !report.results.has_missed_rate() &&
         std::ranges::all_of(judge(report), [](const Verdict& verdict) {
           return verdict.is_met || Condition(verdict.condition).is_lower_bound();
         });
}

bool is_cut_short(const Report& report) {
  return report.results.was_interrupted || !report.results.errors.empty();
}

}  // namespace

Report find_rate(Plan plan, const std::function<Report(const Plan&)>& try_plan) {
  Report last = try_plan(plan);  // In closed loop, which bounds the search.
  double lowest = 0;
  double highest = last.results.moves_per_second();
  bool has_generator_given_out = last.results.was_bottleneck();
  bool has_any_failed = false;
  const auto try_rate = [&](double rate) {
    plan.moves_per_second = std::max(1.0, std::round(rate));
    last = try_plan(plan);
    has_any_failed |= !holds(last);
    if (!holds(last)) has_generator_given_out = last.results.was_bottleneck();
    return holds(last) && !is_cut_short(last);
  };

  for (int step = 0;
       step < kMostHalvings && !is_cut_short(last) && highest - lowest > kCloseEnough * highest;
       ++step) {
    const double middle = (lowest + highest) / 2;
    (try_rate(middle) ? lowest : highest) = middle;
  }
  plan.duration_seconds *= kConfirmationLength;
  for (int step = 0;
       step < kMostConfirmations && lowest > 0 && !is_cut_short(last) && !last.max_rate; ++step) {
    if (try_rate(lowest * std::pow(kStepBack, step))) last.max_rate = plan.moves_per_second;
  }
  last.has_sought_rate = true;
  if (!last.max_rate && lowest > 0) {
    last.results.limits_hit.insert(
        fmt::format("{:.0f} moves a second held in a short run, but was not confirmed", lowest));
  }
  if (last.max_rate && !has_any_failed && !has_generator_given_out) {
    last.results.limits_hit.insert(
        "every rate that was tried held, so more --matches or less --think may find a higher one");
  }
  if (has_generator_given_out) {
    last.results.limits_hit.insert(
        "ttt-load gave out before the server did, so the server may take more; raise --threads, or "
        "run several");
  }
  return last;
}

}  // namespace ttt::load
