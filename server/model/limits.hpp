// Every limit that an operator can set, with its default. docs/limits.md explains each.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace ttt::server {

// Time that a shard has been running. It is never compared across shards or restarts.
using Time = std::chrono::steady_clock::time_point;
using Duration = std::chrono::milliseconds;

inline constexpr Time kNever = Time::max();

// Microseconds since 1970. A match's serial is the time of its creation, made unique. Lists and the
// store are in that order, which keeps the writes of live matches close together.
using Serial = std::int64_t;

inline constexpr Serial kForEver = INT64_MAX;

// What a game's program may use. A match keeps the budgets that it began with.
struct Budgets {
  std::uint32_t step_instructions = 10'000'000;
  std::uint32_t step_display_bytes = 32 << 10;  // A step must fit in a frame.
  std::uint32_t match_display_bytes = 16 << 20;

  bool operator==(const Budgets&) const = default;
};

struct Limits {
  std::uint32_t connections = 100'000;
  std::uint32_t connections_per_address = 1'024;
  std::uint32_t channels = 256;
  std::uint32_t frames_per_second = 1'000;
  std::uint32_t queued_bytes = 256 << 10;
  std::uint32_t matches = 1'000'000;
  std::uint32_t matches_per_address = 1'000;
  std::uint32_t mib_per_address = 256;
  std::uint32_t spectators = 10'000;
  std::uint32_t events = 1'000;
  std::uint32_t events_per_address = 20;
  std::uint32_t wrong_invites_per_minute = 120;
  std::uint32_t name_length = 32;
  std::uint32_t keys_per_seat = 1'000;
  std::uint32_t recent_matches = 10'000;
  std::uint32_t upload_bytes = 128 << 10;
  std::uint32_t upload_mib_per_address = 128;  // In a day.

  Duration work_per_address{250};  // In each second.
  Duration handshake_time = std::chrono::seconds(10);
  Duration heartbeat = std::chrono::seconds(10);
  Duration least_silence{};  // The server waits at least this long, however short the heartbeat.
  Duration grace = std::chrono::seconds(60);
  Duration idle_time = std::chrono::minutes(10);
  Duration waiting_time = std::chrono::hours(24);
  Duration recent_time = std::chrono::minutes(10);
  Duration lease{1300};

  Budgets budgets;

  std::uint32_t spectators_per_address() const { return std::max(1U, spectators / 4); }
  // How long an event waits for someone to turn up and make a first move.
  Duration event_grace() const { return std::min<Duration>(grace, std::chrono::seconds(30)); }
  Duration heartbeat_deadline() const { return 3 * heartbeat; }
  Duration longest_silence() const { return std::max(heartbeat_deadline(), least_silence); }
};

}  // namespace ttt::server
