#include "messages/outbox.hpp"

namespace ttt::server {

void Outbox::to_match(MatchId match, MatchMessage::Body body) {
  to_shards_[static_cast<std::uint64_t>(match) % to_shards_.size()].emplace_back(
      MatchMessage{match, std::move(body)});
}

void Outbox::to_actor(Id actor, ActorMessage::Body body) {
  to_first_shard(ActorMessage{actor, std::move(body)});
}

void Outbox::from_viewer(Id id, ViewerMessage message, LinkId via) {
  if (via != LinkId::kNone) return to_link(via, Forward{via, Relayed{id, std::move(message)}});
  std::visit(
      [&](auto& body) {
        if (is_actor(id)) return to_actor(id, std::move(body));
        to_match(id, std::move(body));
      },
      message);
}

void Outbox::open_here(Opening opening) {
  const auto* visit = std::get_if<Visit>(&opening);
  if (visit == nullptr) {
    to_lobby(Routed{std::move(opening)});
  } else if (is_actor(visit->id)) {
    to_actor(visit->id, visit->attach);
  } else {
    to_match(visit->id, visit->attach);
  }
}

void Outbox::to_first_shard(ShardMessage message) {
  to_shards_[kLobbyShard].push_back(std::move(message));
}

void Outbox::to_shard(ShardIndex shard, ShardMessage message) {
  to_shards_[shard].push_back(std::move(message));
}

void Outbox::to_every_shard(const ShardMessage& message) {
  for (std::vector<ShardMessage>& messages : to_shards_) messages.push_back(message);
}

void Outbox::to_gateway(ShardIndex shard, GatewayMessage message) {
  to_shards_[shard].emplace_back(std::move(message));
}

void Outbox::to_link(LinkId link, LinkMessage message) {
  to_shards_[shard_of(link)].emplace_back(std::move(message));
}

void Outbox::to_store(StoreMessage message) {
  to_store_.push_back(std::move(message));
}

void Outbox::report(Save& save, Saved saved) {
  if (save.then) continue_with(std::move(save.then), saved.fate == Saved::Fate::kCommitted);
  if (save.record) to_match(save.record->id, std::move(saved));
}

void Outbox::report(Load& load, Loaded loaded) {
  if (load.then) return continue_with(std::move(load.then), std::move(loaded));
  to_match(load.match, std::move(loaded));
}

void Outbox::report(const AskItems& ask, std::span<const Item> items) {
  charge(ask.reply_to, price::of(items.size(), price::kItemRead));
  answer(ask.reply_to, ask.make_answer(items));
}

void Outbox::charge(const ReplyTo& to, Cost cost) {
  if (is_address(to.payer)) reply(Charged{to.unasked(), cost});
}

void Outbox::answer(const ReplyTo& to, const v1::ServerFrame& frame) {
  reply(Answer{to, frame.SerializeAsString()});
}

void Outbox::refuse(const ReplyTo& to, v1::Scope scope, const Refusal& refusal) {
  reply(Refused{to, scope, refusal.code, error_frame(refusal, scope)});
}

}  // namespace ttt::server
