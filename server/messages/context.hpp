// What the parts of one shard have in common: settings, the time, the ledger and the outbox.
#pragma once

#include <functional>

#include <boost/unordered/unordered_flat_map.hpp>

#include "messages/outbox.hpp"
#include "model/ledger.hpp"
#include "model/log.hpp"

namespace ttt::server {

class Actor;
using MakeActor = std::function<std::shared_ptr<Actor>(Id)>;  // Makes an empty one, with that ID.

// Where the browser page is. With no URL, it is at this port of whichever host a client reached.
struct PageAddress {
  std::string url;
  std::uint16_t port = 0;
};

// Fixed for as long as the server runs, and the same in every shard.
struct Settings {
  Limits limits;
  Catalogue games;                             // At the start. The lobby keeps the current ones.
  std::map<ActorKind, MakeActor> actor_kinds;  // Besides events, which every server has.
  PageAddress page;
  std::string release;
  ShardIndex shard_count = 1;
  bool has_store = false;
  bool is_cluster = false;
  bool takes_uploads = false;
  Log log;
  std::function<std::uint64_t()> random_bits;
  std::function<Serial()> unix_microseconds;
  std::function<Time()> stopwatch;  // Only for metrics. Unlike `Context::now`, it is never stale.
};

struct Context {
  Context(const Settings& common, ShardIndex index)
      : settings(common),
        limits(common.limits),
        shard(index),
        ledger(limits, now, counters, common.shard_count),
        outbox(common.shard_count) {}

  const Settings& settings;
  const Limits& limits;
  ShardIndex shard;
  Time now;
  Time grace_held_until;  // No grace period ends before this.
  // The store's format. Only the first shard is told when the format rises, because only that shard
  // creates matches and actors.
  Format format = kNewestFormat;
  SharedTable shared = std::make_shared<ItemTable>();
  Counters counters;
  Ledger ledger;
  // How many spectators each address has at each match or actor.
  boost::unordered_flat_map<std::pair<Id, Payer>, std::uint32_t> spectators;
  Outbox outbox;
  // Scratch frames. They are reused so that a move need not allocate new ones.
  v1::ClientFrame request_frame;
  v1::ServerFrame update_frame;
};

}  // namespace ttt::server
