// One thread's worth of the server's logic: a gateway, an arena and, in the first shard, the lobby.
// It does no I/O and reads no clock. Whoever drives it sets the time, feeds the gateway, delivers
// messages, calls `settle`, and carries off what the outbox holds for other shards and the store.
#pragma once

#include <optional>
#include <vector>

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
  Arena& arena() { return arena_; }
  Lobby& lobby() { return *lobby_; }
  Outbox& outbox() { return context_.outbox; }

  void deliver(std::span<ShardMessage> messages);

  // Looks at every deadline. Deadlines are as exact as this is frequent.
  void tick();

  // Delivers the shard's messages to itself, until there are none.
  void settle();

  Tally tally() const;

 private:
  void deliver(ShardMessage& message);
  void prefetch_for(const ShardMessage& message) const;
  void answer_for_missing_store();

  Context context_;
  Gateway gateway_{context_};
  Arena arena_{context_};
  std::optional<Lobby> lobby_;
  std::vector<ShardMessage> delivering_;
};

}  // namespace ttt::server
