#include "load/results.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lc2/text.hpp"

namespace ttt::load {
namespace {

// The time of `other` runs `offset` seconds behind. Latencies become the worse of the two.
void add_samples(std::vector<Sample>& samples, const std::vector<Sample>& other, double offset) {
  for (Sample& sample : samples) {
    const auto same =
        std::ranges::lower_bound(other, sample.seconds - offset - 0.1, {}, &Sample::seconds);
    if (sample.seconds <= offset || same == other.end()) continue;
    for (const auto count : {&Sample::moves_per_second, &Sample::matches, &Sample::errors})
      sample.*count += *same.*count;
    for (const auto latency : {&Sample::p50_us, &Sample::p99_us, &Sample::max_us}) {
      sample.*latency = std::max(sample.*latency, *same.*latency);
    }
  }
  for (Sample later : other) {
    later.seconds += offset;
    if (samples.empty() || later.seconds > samples.back().seconds + 0.1) samples.push_back(later);
  }
}

}  // namespace

void Results::add_error(const std::string& cause, const std::string& message) {
  Failure& failure = errors[cause];
  if (failure.count++ == 0) failure.first_message = lc2::printable(message);
}

void Results::add_obstacle(Obstacle found) {
  limits_hit.insert(found.detail);
  if (!obstacle) obstacle = std::move(found);
}

void Results::add(const Results& other) {
  for (const auto count : {&Results::games, &Results::moves, &Results::late_moves,
                           &Results::invalid_keys, &Results::unsent_moves, &Results::reconnections,
                           &Results::retries, &Results::warm_up_games, &Results::prevented_moves}) {
    this->*count += other.*count;
  }
  if (started_at == 0) {
    started_at = other.started_at;
    seconds = other.seconds;
    samples = other.samples;
  } else if (other.started_at != 0) {
    const double offset = other.started_at - started_at;
    add_samples(samples, other.samples, offset);
    seconds = std::max(seconds, offset + other.seconds) - std::min(offset, 0.0);
    started_at = std::min(started_at, other.started_at);
  }
  ended_at = std::max(ended_at, other.ended_at);
  own_cpu_seconds += other.own_cpu_seconds;
  own_cpu = std::max(own_cpu, other.own_cpu);
  stolen_cpu = std::max(stolen_cpu, other.stolen_cpu);
  was_interrupted |= other.was_interrupted;
  // Both have most likely seen the same stalls.
  stalls = std::max(stalls, other.stalls);
  stalled_seconds = std::max(stalled_seconds, other.stalled_seconds);
  if (!obstacle) obstacle = other.obstacle;
  if (server_release.empty()) server_release = other.server_release;
  for (const auto& [timing, name] : kTimings) latencies[timing].add(other.latencies[timing]);
  for (const auto& [cause, failure] : other.errors) {
    if (const auto [own, is_new] = errors.emplace(cause, failure); !is_new)
      own->second.count += failure.count;
  }
  checked_against.insert(other.checked_against.begin(), other.checked_against.end());
  limits_hit.insert(other.limits_hit.begin(), other.limits_hit.end());
}

std::uint64_t Results::error_count() const {
  std::uint64_t count = 0;
  for (const auto& [cause, failure] : errors) count += failure.count;
  return count;
}

std::string format_latency(double microseconds) {
  if (microseconds < 999.5) return fmt::format("{:.0f} \u00B5s", microseconds);
  return microseconds < 999'500 ? fmt::format("{:.3g} ms", microseconds / 1e3)
                                : fmt::format("{:.2f} s", microseconds / 1e6);
}

}  // namespace ttt::load
