// What the parts of one shard have in common: settings, the time, and the outbox.
#pragma once

#include <functional>

#include <boost/unordered/unordered_flat_map.hpp>

#include "messages/outbox.hpp"
#include "model/counters.hpp"
#include "model/limits.hpp"
#include "model/log.hpp"
#include "model/rulings.hpp"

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
  bool takes_uploads = false;
  Log log;
  std::function<std::uint64_t()> random_bits;
  std::function<Serial()> unix_microseconds;
  std::function<Time()> stopwatch;  // Only for metrics: the same in every shard, and never stale.
};

struct Context {
  Context(const Settings& shared, ShardIndex index)
      : settings(shared), limits(shared.limits), shard(index), outbox(shared.shard_count) {}

  // This shard's part of an address's limit. Never under an eighth, or one match might not fit.
  auto share_of(auto limit) const { return limit / std::min<int>(settings.shard_count, 8); }

  const Settings& settings;
  const Limits& limits;
  ShardIndex shard;
  Time now;
  Time grace_held_until;  // No grace period ends before this.
  RulingsPtr rulings = std::make_shared<Rulings>();
  boost::unordered_flat_map<Payer, std::size_t> match_bytes;  // By who answers for them.
  boost::unordered_flat_map<Payer, Cost> spent_in_turn;       // On their machines.
  Outbox outbox;
  Counters counters;
  // Reused, which saves their allocations on every move.
  v1::ClientFrame request_frame;
  v1::ServerFrame update_frame;
};

}  // namespace ttt::server
