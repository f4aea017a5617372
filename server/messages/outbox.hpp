// Where a part of the server leaves its messages. Whoever drives the shard carries them off.
#pragma once

#include <vector>

#include "messages/messages.hpp"

namespace ttt::server {

inline constexpr ShardIndex kLobbyShard = 0;  // It has the router too.

class Outbox {
 public:
  explicit Outbox(ShardIndex shard_count) : to_shards_(shard_count) {}

  void to_lobby(LobbyMessage message);
  void to_router(RouterMessage message);
  void to_gateway(ShardIndex shard, GatewayMessage message);
  void to_every_shard(const ShardMessage& message);
  void to_link(Forward forward);
  void to_link(Return reply);
  void to_store(StoreMessage message);
  void to_workshop(Commission commission) { to_workshop_.push_back(std::move(commission)); }
  void dial(Member member) { to_dial_.push_back(std::move(member)); }

  // `via` is the link to the match's node, if that is another.
  void to_match(MatchId match, MatchMessage::Body body, LinkId via = LinkId::kNone);
  // To this node's own lobby or match.
  void open_here(Opening opening);

  template <typename Reply>
  void reply(Reply reply) {
    const ReplyTo to = reply.reply_to;
    if (to.link == LinkId::kNone) return to_gateway(to.shard, std::move(reply));
    to_link(Return{to.link, {}, std::move(reply)});
  }
  void charge(const ReplyTo& to, Cost cost);
  void answer(const ReplyTo& to, const v1::ServerFrame& frame);
  void refuse(const ReplyTo& to, v1::Scope scope, const Refusal& refusal);
  void refuse_request(const ReplyTo& to, const Refusal& why) { refuse(to, v1::SCOPE_REQUEST, why); }
  void refuse_channel(const ReplyTo& to, const Refusal& why) { refuse(to, v1::SCOPE_CHANNEL, why); }

  std::vector<ShardMessage>& for_shard(ShardIndex shard) { return to_shards_[shard]; }
  std::vector<StoreMessage>& for_store() { return to_store_; }
  std::vector<Commission>& for_workshop() { return to_workshop_; }
  std::vector<Member>& for_dialling() { return to_dial_; }

 private:
  std::vector<std::vector<ShardMessage>> to_shards_;
  std::vector<StoreMessage> to_store_;
  std::vector<Commission> to_workshop_;
  std::vector<Member> to_dial_;
};

}  // namespace ttt::server
