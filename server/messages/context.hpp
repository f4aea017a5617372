// What the parts of one shard have in common: settings, the time, and the outbox.
#pragma once

#include <functional>

#include "messages/outbox.hpp"
#include "model/counters.hpp"
#include "model/limits.hpp"
#include "model/log.hpp"

namespace ttt::server {

// Where the browser page is. With no URL, it is at this port of whichever host a client reached.
struct PageAddress {
  std::string url;
  std::uint16_t port = 0;
};

struct Settings {
  Limits limits;
  Catalogue games;  // At the start. The lobby keeps them from then on.
  PageAddress page;
  ShardIndex shard_count = 1;
  bool has_store = false;
  bool is_cluster = false;
  Log log;
  std::function<std::uint64_t()> random_bits;
  std::function<Serial()> unix_microseconds;
  std::function<Time()> stopwatch;  // Only for metrics: the same in every shard, and never stale.
};

struct Context {
  Context(const Settings& shared, ShardIndex index)
      : settings(shared), limits(shared.limits), shard(index), outbox(shared.shard_count) {}

  const Settings& settings;
  const Limits& limits;
  ShardIndex shard;
  Time now;
  Time grace_held_until;  // No grace period ends before this.
  Outbox outbox;
  Counters counters;
  // Reused, which saves their allocations on every move.
  v1::ClientFrame request_frame;
  v1::ServerFrame update_frame;
};

}  // namespace ttt::server
