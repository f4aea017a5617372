#include "match/shard.hpp"

namespace ttt::server {

Shard::Shard(const Settings& settings, ShardIndex index) : context_(settings, index) {
  if (index == kLobbyShard) lobby_.emplace(context_);
  if (settings.is_cluster) suspend({v1::ERROR_CODE_STORE_UNAVAILABLE});
}

void Shard::deliver(ShardMessage& message) {
  if (auto* for_match = std::get_if<MatchMessage>(&message)) {
    arena_->handle(*for_match);
  } else if (auto* for_gateway = std::get_if<GatewayMessage>(&message)) {
    std::visit([this](auto& body) { gateway_.handle(body); }, *for_gateway);
  } else if (std::holds_alternative<HoldGrace>(message)) {
    context_.grace_held_until = context_.now + context_.limits.lease;
  } else if (auto* for_relay = std::get_if<RelayMessage>(&message)) {
    std::visit([this](auto& body) { relay_->handle(body); }, *for_relay);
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
    arena_->prefetch(for_match->match);
  }
  if (const auto* broadcast = std::get_if<Broadcast>(std::get_if<GatewayMessage>(&message))) {
    gateway_.prefetch(broadcast->match);
  }
}

void Shard::tick() {
  gateway_.tick();
  arena_->tick();
  if (lobby_) lobby_->tick();
  if (relay_) relay_->tick();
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
  is_suspended_ = true;
  relay_.reset();
  arena_.emplace(context_);
  if (lobby_) {
    Catalogue games = lobby_->games();
    lobby_.emplace(context_).set_games(std::move(games));
  }
  context_.outbox = Outbox(context_.settings.shard_count);
}

void Shard::resume(const Term& term) {
  is_suspended_ = false;
  if (lobby_) relay_.emplace(context_, *lobby_, term);
}

Tally Shard::tally() const {
  Tally tally = context_.tally;
  gateway_.count(tally);
  arena_->count(tally);
  if (lobby_) tally.live_matches = lobby_->live_count();
  if (relay_) relay_->count(tally);
  return tally;
}

}  // namespace ttt::server
