// One thread's worth of the server's logic: a gateway, an arena and, in the first shard, the lobby
// and a cluster's relay. It does no I/O and reads no clock. Whoever drives it sets the time, feeds
// the gateway, delivers messages, calls `settle`, and carries off what else the outbox holds.
#pragma once

#include <optional>
#include <vector>

#include "cluster/relay.hpp"
#include "match/arena.hpp"
#include "match/context.hpp"
#include "match/gateway.hpp"
#include "match/lobby.hpp"

namespace ttt::server {

class Shard {
 public:
  // `settings` must outlive it.
  Shard(const Settings& settings, ShardIndex index);

  void set_time(Time now) { context_.now = now; }
  Gateway& gateway() { return gateway_; }
  Arena& arena() { return *arena_; }
  Lobby& lobby() { return *lobby_; }
  Relay* relay() { return relay_ ? &*relay_ : nullptr; }
  Outbox& outbox() { return context_.outbox; }

  void deliver(std::span<ShardMessage> messages);

  // Looks at every deadline. Deadlines are as exact as this is frequent.
  void tick();

  // Delivers the shard's messages to itself, until there are none.
  void settle();

  // A node whose lease has ended forgets every match, as a crash would, and drops every message
  // until it has another. It starts that way. After `resume`, the gateway is still to be reopened.
  void suspend(const Refusal& why);
  void resume(const Term& term);
  bool is_suspended() const { return is_suspended_; }

  Tally tally() const;

 private:
  void deliver(ShardMessage& message);
  void prefetch_for(const ShardMessage& message) const;
  void answer_for_missing_store();

  Context context_;
  Gateway gateway_{context_};
  std::optional<Arena> arena_{std::in_place, context_};
  std::optional<Lobby> lobby_;
  std::optional<Relay> relay_;
  std::vector<ShardMessage> delivering_;
  bool is_suspended_ = false;
};

}  // namespace ttt::server
