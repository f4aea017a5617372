#include "shard/shard.hpp"

#include "model/assert.hpp"

namespace ttt::server {

Shard::Shard(const Settings& settings, ShardIndex index) : context_(settings, index) {
  if (index == kLobbyShard) {
    tags_.emplace(context_, shared_.emplace(context_));
    make_first_shards_parts(settings.games);
  }
  if (settings.is_cluster) suspend({v1::ERROR_CODE_STORE_UNAVAILABLE});
}

void Shard::make_first_shards_parts(Catalogue games) {
  lobby_.emplace(context_, *tags_, std::move(games));
  actors_.emplace(context_);
  people_.emplace(context_);
  events_.emplace(context_, *actors_, *lobby_, *tags_);
}

void Shard::start(const StartingState& state) {
  context_.format = state.format;
  context_.shared = std::make_shared<const ItemTable>(state.shared);
  if (!lobby_) return;
  shared_->refresh(state.shared);
  if (context_.settings.is_cluster) tags_->key();
  lobby_->restore(state.live_matches, state.damaged, state.last_serial);
  for (const Id actor : state.actors) actors_->wake(actor);
}

void Shard::start_alone(std::span<Shard* const> shards, const StartingState& state) {
  for (Shard* shard : shards) shard->start(state);
  // A player who names a match goes straight to its shard, so the shard must know the match first.
  for (Shard* shard : shards) {
    std::vector<ShardMessage> restores =
        std::exchange(shards[kLobbyShard]->outbox().for_shard(shard->context_.shard), {});
    shard->deliver(restores);
  }
}

void Shard::set_time(Time now, bool holds_lease) {
  context_.now = now;
  if (!holds_lease && !is_suspended_) suspend({v1::ERROR_CODE_STORE_UNAVAILABLE});
}

void Shard::deliver(ShardMessage& message) {
  const auto to = [](auto& part, auto& variant) {
    std::visit([&](auto& body) { part.handle(body); }, variant);
  };
  std::visit(Overloaded{
                 [&](MatchMessage& body) { scheduler_->handle(body); },
                 [&](GatewayMessage& body) { to(gateway_, body); },
                 [&](LobbyMessage& body) { to(*lobby_, body); },
                 [&](ActorMessage& body) { actors_->handle(body); },
                 [&](ForPeople& body) { people_->handle(body.request); },
                 [&](ForEvents& body) { events_->handle(body.request); },
                 [&](Entering& body) { gateway_.handle(body); },
                 [&](RouterMessage& body) { to(*router_, body); },
                 [&](LinkMessage& body) { to(links_, body); },
                 [&](LinkLost& lost) { gateway_.handle(lost); },
                 [&](Continuation& continuation) { continuation.run(); },
                 [&](SharedChanged& changed) { take_shared(std::move(changed.shared)); },
                 [&](KeepItems& kept) { keep(kept.items); },
                 [&](Swept& swept) { sweeper_->handle(swept); },
                 [&](Notice& notice) { sweeper_->handle(notice); },
                 [&](HoldGrace& /*hold*/) {
                   context_.grace_held_until = context_.now + context_.limits.lease;
                 },
             },
             message);
}

void Shard::deliver(std::span<ShardMessage> messages) {
  constexpr std::size_t kBatch = 32;
  if (is_suspended_) return;
  for (std::size_t first = 0; first < messages.size(); first += kBatch) {
    const std::span batch = messages.subspan(first, std::min(kBatch, messages.size() - first));
    for (const ShardMessage& message : batch) prefetch_for(message);
    for (ShardMessage& message : batch) deliver(message);
  }
}

void Shard::prefetch_for(const ShardMessage& message) const {
  if (const auto* for_match = std::get_if<MatchMessage>(&message)) {
    scheduler_->prefetch(for_match->match);
  }
  if (const auto* broadcast = std::get_if<Broadcast>(std::get_if<GatewayMessage>(&message))) {
    gateway_.prefetch(broadcast->id);
  }
}

// The slice comes before the connections that wait in line. Otherwise an address could spend all of
// its budget on those, and keep its opponent waiting for a step for ever.
void Shard::turn() {
  settle();
  context_.ledger.begin_turn();
  scheduler_->run_one_slice();
  gateway_.do_some_chores();
  scheduler_->wake_some();
  if (lobby_) lobby_->do_some_chores();
  settle();
}

bool Shard::has_chores() const {
  return context_.outbox.has_any_for(context_.shard) || gateway_.has_chores() ||
         scheduler_->has_matches_due() || (lobby_ && lobby_->has_chores());
}

// Delivers the shard's messages to itself, until there are none.
void Shard::settle() {
  std::vector<ShardMessage>& own = outbox().for_shard(context_.shard);
  for (;;) {
    if (!context_.settings.has_store) {
      for (StoreMessage& message : outbox().for_store()) answer_for_missing_store(message);
      outbox().for_store().clear();
    }
    if (own.empty()) return;
    delivering_.swap(own);
    deliver(delivering_);
    delivering_.clear();
  }
}

// With nowhere to write, every write succeeds at once, and no match is ever found. Items are kept
// in memory by the first shard, which is the only one that reads them.
void Shard::answer_for_missing_store(StoreMessage& message) {
  if (auto* save = std::get_if<Save>(&message)) {
    if (lobby_) {
      keep(save->items);  // At once, so that the next read sees them.
    } else if (!save->items.empty()) {
      outbox().to_first_shard(KeepItems{std::move(save->items)});
    }
    outbox().report(*save, {Saved::Fate::kCommitted});
  } else if (auto* read = std::get_if<ReadItems>(&message)) {
    outbox().continue_with(std::move(read->then), items_in_place_of_store_.read(read->query));
  } else if (const auto* ask = std::get_if<AskItems>(&message)) {
    outbox().report(*ask, items_in_place_of_store_.read(ask->query));
  } else {
    outbox().report(std::get<Load>(message), {});
  }
}

void Shard::keep(std::span<const Item> items) {
  for (const Item& item : items) items_in_place_of_store_.write(item);
}

void Shard::tick() {
  context_.ledger.tick();
  gateway_.tick();
  scheduler_->wake_some();
  scheduler_->drop_old_finished();
  links_.tick();
  if (!lobby_ || is_suspended_) return;
  actors_->tick();
  shared_->tick();
  if (context_.now >= tidy_at_) tidy_items();
  if (router_) router_->tick();
  if (sweeper_) sweeper_->tick();
}

void Shard::tidy_items() {
  tidy_at_ = context_.now + std::chrono::minutes(1);
  const Serial now = context_.settings.unix_microseconds();
  // With no store, an item lasts as long as its match is in memory, or a day after its actor ends.
  const Serial a_day_ago = now - std::chrono::days(1) / std::chrono::microseconds(1);
  std::set<Id> old_actors;
  items_in_place_of_store_.for_each(kind_name<items::Actor>(), [&](const Item& head) {
    if (head.ended_at < a_day_ago) old_actors.insert(head.parent);
  });
  items_in_place_of_store_.remove_if([&](const Item& each) {
    if (each.parent == Id::kNone) return each.expires_at <= now;
    return is_actor(each.parent) ? old_actors.contains(each.parent) : !lobby_->knows(each.parent);
  });
  // Retention may have removed some. In a cluster, the sweeps find that out.
  if (context_.settings.has_store && !context_.settings.is_cluster) shared_->read_again();
}

void Shard::take_shared(SharedTable shared) {
  context_.shared.swap(shared);
  scheduler_->obey_new_rulings(*shared);
  gateway_.enforce_bans();
}

bool Shard::write_shared(std::vector<Item> items, std::function<void(bool)> then) {
  TTT_ASSERT(!is_suspended_, "a node with no lease writes nothing");
  return shared_->write(std::move(items), [this, then = std::move(then)](bool is_stored) {
    if (!is_stored || !sweeper_) return then(is_stored);
    sweeper_->refresh_others([then] { then(true); });
  });
}

void Shard::suspend(const Refusal& why) {
  gateway_.shut(why);
  gateway_.finish_leaving();
  is_suspended_ = true;
  links_.leave_cluster();
  sweeper_.reset();
  router_.reset();
  scheduler_.emplace(context_);
  context_.spectators.clear();
  if (lobby_) {
    make_first_shards_parts(lobby_->games());
    shared_->forget_write();
  }
  context_.outbox = Outbox(context_.settings.shard_count);
}

void Shard::join_cluster(const std::function<void(std::function<void(Shard&)>)>& on_every_shard,
                         const NodeIdentity& identity, const std::vector<Member>& members,
                         const StartingState& state) {
  // Every shard must be taking messages before any is allowed to send one.
  on_every_shard([identity](Shard& shard) { shard.resume(identity); });
  on_every_shard([members, state](Shard& shard) {
    if (shard.is_suspended_) return;
    shard.start(state);
    shard.set_members(members);
    shard.gateway_.reopen();
  });
}

void Shard::resume(const NodeIdentity& identity) {
  TTT_ASSERT(is_suspended_, "nothing is carried over from an earlier lease");
  is_suspended_ = false;
  links_.join_cluster(identity);
  if (!lobby_) return;
  router_.emplace(context_, *lobby_, identity.node);
  sweeper_.emplace(context_, Sweeper::Parts{*lobby_, *actors_, *shared_, *router_}, identity.node);
  ++context_.counters.leases;
}

void Shard::set_members(const std::vector<Member>& members) {
  if (router_) router_->set_members(members);
  if (sweeper_) sweeper_->set_members(members);
}

Counters Shard::counters() const {
  Counters counters = context_.counters;
  counters.connections = links_.size();
  gateway_.count(counters);
  scheduler_->count(counters);
  if (lobby_) {
    counters.live_matches = lobby_->live_count();
    counters.damaged_matches = lobby_->damaged().size();
  }
  if (router_) router_->count(counters);
  return counters;
}

}  // namespace ttt::server
