#include "load/stalls.hpp"

#include <cmath>

namespace ttt::load {
namespace {

constexpr auto kShortestStall = std::chrono::milliseconds(100);
// A server that is always slow is not stalling, and its latencies already tell the truth.
constexpr double kTimesTheUsualLatency = 5;
constexpr std::size_t kMostSilences = 1'000'000;

// Spreads them evenly from nothing up to the longest.
void add_waits(Latencies& latencies, double longest_seconds, std::uint64_t count) {
  const std::uint64_t groups = std::min<std::uint64_t>(count, 1000);
  for (std::uint64_t group = 1; group <= groups; ++group) {
    latencies.add(from_seconds(longest_seconds) * group / groups,
                  count * group / groups - count * (group - 1) / groups);
  }
}

}  // namespace

void Stalls::start(Clock::time_point now) {
  silences_.clear();
  silent_since_ = now;
  stopped_at_ = Clock::time_point::max();
}

void Stalls::begin_wait(Clock::time_point now) {
  if (waits_++ == 0) silent_since_ = now;
}

void Stalls::end_wait(Clock::time_point now, std::size_t moves_in_flight) {
  --waits_;
  const Clock::duration silence = std::min(now, stopped_at_) - std::exchange(silent_since_, now);
  if (silence > kShortestStall && silences_.size() < kMostSilences)
    silences_.push_back({in_seconds(silence), moves_in_flight});
}

void Stalls::account_for(const Plan& plan, Results& results) {
  const double usual_seconds = results.of_moves().quantile_us(0.5) / 1e6;
  std::erase_if(silences_, [&](const Silence& each) {
    return each.seconds <= kTimesTheUsualLatency * usual_seconds;
  });
  results.stalls += silences_.size();
  for (const Silence& each : silences_) results.stalled_seconds += each.seconds;

  // With a rate and no thinking, a prevented move is sent late, and is timed from when it was due.
  if (plan.moves_per_second && plan.think_ms == 0) return;
  const auto moves = static_cast<double>(results.moves);
  const double pace =
      moves / std::max(results.seconds - results.stalled_seconds, results.seconds / 100);
  const auto spectators = static_cast<double>(results.latencies[Timing::kSpectator].count());
  for (const Silence& each : silences_) {
    const double prevented = each.seconds * pace - static_cast<double>(each.moves_held);
    if (!(prevented >= 1) || each.seconds * 1000 < plan.think_ms) continue;
    // The moves that were sent came first, and had the longest waits.
    const double longest = prevented / pace;
    results.prevented_moves += std::llround(prevented);
    add_waits(results.latencies[Timing::kMove], longest, std::llround(prevented));
    add_waits(results.latencies[Timing::kSpectator], longest,
              std::llround(prevented * spectators / moves));
  }
}

}  // namespace ttt::load
