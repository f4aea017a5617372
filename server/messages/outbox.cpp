#include "messages/outbox.hpp"

namespace ttt::server {

void Outbox::to_lobby(LobbyMessage message) {
  to_shards_[kLobbyShard].emplace_back(std::move(message));
}

void Outbox::to_router(RouterMessage message) {
  to_shards_[kLobbyShard].emplace_back(std::move(message));
}

void Outbox::to_gateway(ShardIndex shard, GatewayMessage message) {
  to_shards_[shard].emplace_back(std::move(message));
}

void Outbox::to_every_shard(const ShardMessage& message) {
  for (std::vector<ShardMessage>& messages : to_shards_) messages.push_back(message);
}

void Outbox::to_link(Forward forward) {
  to_shards_[shard_of(forward.link)].emplace_back(LinkMessage(std::move(forward)));
}

void Outbox::to_link(Return reply) {
  to_shards_[shard_of(reply.link)].emplace_back(LinkMessage(std::move(reply)));
}

void Outbox::to_store(StoreMessage message) {
  to_store_.push_back(std::move(message));
}

void Outbox::to_match(MatchId match, MatchMessage::Body body, LinkId via) {
  if (via != LinkId::kNone) return to_link(Forward{via, MatchMessage{match, std::move(body)}});
  to_shards_[static_cast<std::uint64_t>(match) % to_shards_.size()].emplace_back(
      MatchMessage{match, std::move(body)});
}

void Outbox::open_here(Opening opening) {
  if (auto* visit = std::get_if<Visit>(&opening)) return to_match(visit->match, visit->attach);
  to_lobby(Routed{std::move(opening)});
}

void Outbox::charge(const ReplyTo& to, Cost cost) {
  if (to.payer != Payer::kNobody)
    reply(Charged{{.shard = to.shard, .link = to.link, .payer = to.payer}, cost});
}

void Outbox::answer(const ReplyTo& to, const v1::ServerFrame& frame) {
  reply(Answer{to, frame.SerializeAsString()});
}

void Outbox::refuse(const ReplyTo& to, v1::Scope scope, const Refusal& refusal) {
  reply(Refused{to, scope, refusal.code, error_frame(refusal, scope)});
}

}  // namespace ttt::server
