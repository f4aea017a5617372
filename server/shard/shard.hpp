// One thread's share of the server's logic: a gateway, some matches and some links. The first shard
// also has the lobby, people, events and other actors, the keeper of shared items, and a cluster's
// router and sweeper.
//
// A shard does no I/O and reads no clock. Whoever drives it sets the time, feeds the gateway,
// delivers messages, calls `turn`, and carries off whatever the outbox then holds.
#pragma once

#include <optional>
#include <vector>

#include "cluster/peer_links.hpp"
#include "cluster/sweeper.hpp"
#include "events/events.hpp"
#include "gateway/gateway.hpp"
#include "match/match_scheduler.hpp"
#include "people/people.hpp"

namespace ttt::server {

class Shard {
 public:
  // `settings` must outlive it.
  Shard(const Settings& settings, ShardIndex index);

  // Starts a server that is not in a cluster. Call it before any shard takes a turn.
  static void start_alone(std::span<Shard* const> shards, const StartingState& state);

  // Call this before anything else, each time that the thread wakes. If the thread was paused, its
  // node may have lost its lease meanwhile, and then it must show nothing more.
  void set_time(Time now, bool holds_lease = true);
  void deliver(std::span<ShardMessage> messages);
  // Deals with all messages to this shard, and does a little of any long work.
  void turn();
  // Whether another turn would do anything, leaving aside the scheduler's slices.
  bool has_chores() const;
  bool wants_another_turn() const { return has_chores() || scheduler_->has_slices_to_run(); }
  // Checks every deadline. A deadline can be late by as much as the time between two calls.
  void tick();

  // A node with no lease forgets every match and actor, as a crash would, and drops every message.
  // Every node of a cluster starts out suspended.
  void suspend(const Refusal& why);
  bool is_suspended() const { return is_suspended_; }
  // `on_every_shard` must have each shard run the function, in the order of the calls.
  static void join_cluster(const std::function<void(std::function<void(Shard&)>)>& on_every_shard,
                           const NodeIdentity& identity, const std::vector<Member>& members,
                           const StartingState& state);
  void set_members(const std::vector<Member>& members);

  // Only on the first shard. See SharedItems::write. In a cluster, `then` also waits until the
  // other nodes have the change, for half a second at most. A slower node gets it at its next
  // sweep.
  bool write_shared(std::vector<Item> items, std::function<void(bool is_stored)> then);
  Lobby& lobby() { return *lobby_; }
  Actors& actors() { return *actors_; }

  Gateway& gateway() { return gateway_; }
  MatchScheduler& scheduler() { return *scheduler_; }
  PeerLinks& links() { return links_; }
  Outbox& outbox() { return context_.outbox; }
  const SharedTable& shared() const { return context_.shared; }
  Format format() const { return context_.format; }
  std::vector<Member> members() const {
    return sweeper_ ? sweeper_->members() : std::vector<Member>();
  }
  Counters counters() const;

 private:
  void make_first_shards_parts(Catalogue games);
  void start(const StartingState& state);
  void resume(const NodeIdentity& identity);
  void deliver(ShardMessage& message);
  void prefetch_for(const ShardMessage& message) const;
  void settle();
  void keep(std::span<const Item> items);
  void tidy_items();
  void take_shared(SharedTable shared);
  void answer_for_missing_store(StoreMessage& message);

  Context context_;
  PeerLinks links_{context_};
  Gateway gateway_{
      context_, [this](Transport& from) -> Endpoint& { return links_.open(from, NodeId::kNone); }};
  std::optional<MatchScheduler> scheduler_{std::in_place, context_};
  std::optional<SharedItems> shared_;
  std::optional<Tags> tags_;
  std::optional<Lobby> lobby_;
  std::optional<Actors> actors_;
  std::optional<People> people_;
  std::optional<Events> events_;
  std::optional<Router> router_;
  std::optional<Sweeper> sweeper_;
  ItemTable items_in_place_of_store_;
  Time tidy_at_;
  std::vector<ShardMessage> delivering_;
  bool is_suspended_ = false;
};

}  // namespace ttt::server
