// One thread's worth of the server's logic: a gateway, some matches, some links and, in the first
// shard, the lobby and a cluster's router.
// It does no I/O and reads no clock. Whoever drives it sets the time, feeds
// the gateway, delivers messages, calls `settle`, and carries off what else the outbox holds.
#pragma once

#include <optional>
#include <vector>

#include "cluster/peer_links.hpp"
#include "cluster/router.hpp"
#include "cluster/sweeper.hpp"
#include "gateway/gateway.hpp"
#include "lobby/lobby.hpp"
#include "match/match_scheduler.hpp"
#include "messages/context.hpp"

namespace ttt::server {

class Shard {
 public:
  // `settings` must outlive it.
  Shard(const Settings& settings, ShardIndex index);

  void set_time(Time now) { context_.now = now; }
  Gateway& gateway() { return gateway_; }
  MatchScheduler& scheduler() { return *scheduler_; }
  Lobby& lobby() { return *lobby_; }
  PeerLinks& links() { return links_; }
  Outbox& outbox() { return context_.outbox; }

  void deliver(std::span<ShardMessage> messages);

  // Looks at every deadline. Deadlines are as exact as this is frequent.
  void tick();

  // Long work, which is done a little in each turn so that moves are not held up.
  bool has_chores() const;
  void do_some_chores();

  // Delivers the shard's messages to itself, until there are none.
  void settle();

  // A node whose lease has ended forgets every match, as a crash would, and drops every message
  // until it has another. It starts that way.
  void suspend(const Refusal& why);
  // `on_every_shard` has each run the function, in the order of the calls.
  static void begin_term(const std::function<void(std::function<void(Shard&)>)>& on_every_shard,
                         const Term& term, const std::vector<Member>& members);
  void set_members(const std::vector<Member>& members);
  bool is_suspended() const { return is_suspended_; }

  void obey(RulingsPtr rulings);
  const RulingsPtr& rulings() const { return context_.rulings; }
  std::vector<Member> members() const {
    return sweeper_ ? sweeper_->members() : std::vector<Member>();
  }
  Counters counters() const;

 private:
  void resume(const Term& term);
  void deliver(ShardMessage& message);
  void prefetch_for(const ShardMessage& message) const;
  void answer_for_missing_store();

  Context context_;
  PeerLinks links_{context_};
  Gateway gateway_{
      context_, [this](Transport& from) -> Endpoint& { return links_.open(from, NodeId::kNone); }};
  std::optional<MatchScheduler> scheduler_{std::in_place, context_};
  std::optional<Lobby> lobby_;
  std::optional<Router> router_;
  std::optional<Sweeper> sweeper_;
  std::vector<ShardMessage> delivering_;
  bool is_suspended_ = false;
};

}  // namespace ttt::server
