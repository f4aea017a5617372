// What a shard has counted. Each shard keeps its own, so counting takes no lock.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>

#include "ttt/v1/ttt.pb.h"

namespace ttt::server {

struct Timings {
  static constexpr std::array kBoundsSeconds{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                             0.025,  0.05,    0.1,    0.25,  1.0,    5.0};

  void add(std::chrono::duration<double> time) {
    ++counts[std::ranges::lower_bound(kBoundsSeconds, time.count()) - kBoundsSeconds.begin()];
    total_seconds += time.count();
  }

  std::array<std::uint64_t, kBoundsSeconds.size() + 1> counts{};
  double total_seconds = 0;
};

struct Counters {
  Counters& operator+=(const Counters& other);

  // Present values, which rise and fall.
  std::uint64_t connections = 0;
  std::uint64_t channels = 0;
  std::uint64_t spectators = 0;
  std::uint64_t live_matches = 0;
  std::uint64_t matches_in_memory = 0;
  std::uint64_t match_bytes = 0;
  std::uint64_t damaged_matches = 0;
  std::uint64_t addresses_slowed = 0;
  std::uint64_t timers = 0;
  std::uint64_t nodes = 0;
  std::uint64_t nodes_linked = 0;

  // Totals since the server started.
  std::uint64_t connections_accepted = 0;
  std::uint64_t matches_started = 0;
  std::uint64_t moves = 0;
  std::uint64_t guest_instructions = 0;
  std::uint64_t nanoseconds_charged = 0;
  std::uint64_t grace_forfeits = 0;
  std::uint64_t idle_forfeits = 0;
  std::uint64_t key_forfeits = 0;
  std::uint64_t matches_adopted = 0;
  std::uint64_t updates_relayed = 0;
  std::uint64_t leases = 0;
  std::array<std::uint64_t, v1::Reason_ARRAYSIZE> matches_ended{};
  std::array<std::uint64_t, v1::ErrorCode_ARRAYSIZE> refusals{};
  Timings move_latency;
};

}  // namespace ttt::server
