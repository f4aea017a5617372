#include "shard/shard.hpp"

#include "model/assert.hpp"

namespace ttt::server {

Shard::Shard(const Settings& settings, ShardIndex index) : context_(settings, index) {
  if (index == kLobbyShard) lobby_.emplace(context_);
  if (settings.is_cluster) suspend({v1::ERROR_CODE_STORE_UNAVAILABLE});
}

void Shard::deliver(ShardMessage& message) {
  if (auto* for_match = std::get_if<MatchMessage>(&message)) {
    scheduler_->handle(*for_match);
  } else if (auto* for_gateway = std::get_if<GatewayMessage>(&message)) {
    std::visit([this](auto& body) { gateway_.handle(body); }, *for_gateway);
  } else if (std::holds_alternative<HoldGrace>(message)) {
    context_.grace_held_until = context_.now + context_.limits.lease;
  } else if (auto* for_router = std::get_if<RouterMessage>(&message)) {
    std::visit([this](auto& body) { router_->handle(body); }, *for_router);
  } else if (auto* for_link = std::get_if<LinkMessage>(&message)) {
    std::visit([this](auto& body) { links_.handle(body); }, *for_link);
  } else if (const auto* swept = std::get_if<Swept>(&message)) {
    sweeper_->handle(*swept);
  } else {
    std::visit([this](auto& body) { lobby_->handle(body); }, std::get<LobbyMessage>(message));
  }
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
    gateway_.prefetch(broadcast->match);
  }
}

void Shard::tick() {
  gateway_.tick();
  scheduler_->wake_some();
  scheduler_->drop_old_finished();
  if (lobby_) lobby_->tick();
  links_.tick();
  if (router_) router_->tick();
  if (sweeper_) sweeper_->tick();
}

bool Shard::has_chores() const {
  return gateway_.has_chores() || scheduler_->has_matches_due() || (lobby_ && lobby_->has_chores());
}

void Shard::do_some_chores() {
  if (!context_.spent_in_turn.empty()) context_.spent_in_turn.clear();
  gateway_.do_some_chores();
  scheduler_->wake_some();
  if (lobby_) lobby_->do_some_chores();
}

void Shard::obey(RulingsPtr rulings) {
  context_.rulings.swap(rulings);
  scheduler_->obey(*rulings, *context_.rulings);
  gateway_.enforce_bans();
}

void Shard::settle() {
  std::vector<ShardMessage>& own = outbox().for_shard(context_.shard);
  for (;;) {
    if (!context_.settings.has_store) answer_for_missing_store();
    if (own.empty()) return;
    delivering_.swap(own);
    deliver(delivering_);
    delivering_.clear();
  }
}

// With nowhere to write, every write succeeds at once and nothing is ever found.
void Shard::answer_for_missing_store() {
  for (const StoreMessage& message : outbox().for_store()) {
    if (const auto* save = std::get_if<Save>(&message)) {
      outbox().to_match(save->record->id, Saved{true});
    } else {
      outbox().to_match(std::get<Load>(message).match, Loaded{});
    }
  }
  outbox().for_store().clear();
}

void Shard::suspend(const Refusal& why) {
  gateway_.shut(why);
  gateway_.finish_leaving();
  is_suspended_ = true;
  links_.end_term();
  router_.reset();
  sweeper_.reset();
  scheduler_.emplace(context_);
  if (lobby_) {
    Catalogue games = lobby_->games();
    lobby_.emplace(context_).set_games(std::move(games));
  }
  context_.outbox = Outbox(context_.settings.shard_count);
}

void Shard::begin_term(const std::function<void(std::function<void(Shard&)>)>& on_every_shard,
                       const Term& term, const std::vector<Member>& members) {
  // Every shard must be taking messages before any is let send one.
  on_every_shard([term](Shard& shard) { shard.resume(term); });
  on_every_shard([members](Shard& shard) {
    shard.set_members(members);
    if (!shard.is_suspended_) shard.gateway_.reopen();
  });
}

void Shard::resume(const Term& term) {
  TTT_ASSERT(is_suspended_, "nothing of one term is carried into the next");
  is_suspended_ = false;
  links_.begin_term(term);
  if (!lobby_) return;
  router_.emplace(context_, *lobby_, term.node);
  sweeper_.emplace(context_, *lobby_, term.node);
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
