// Where a part of the server leaves its messages. Whoever drives the shard carries them off.
#pragma once

#include <vector>

#include "messages/messages.hpp"

namespace ttt::server {

// The first shard. It has the parts of which a node has only one, such as the lobby and the router.
inline constexpr ShardIndex kLobbyShard = 0;

class Outbox {
 public:
  explicit Outbox(ShardIndex shard_count) : to_shards_(shard_count) {}

  void to_match(MatchId match, MatchMessage::Body body);
  void to_actor(Id actor, ActorMessage::Body body);
  // To a match or an actor. `via` is the link to its node, if that is another.
  void from_viewer(Id id, ViewerMessage message, LinkId via = LinkId::kNone);
  // To this node's own lobby, match or actor.
  void open_here(Opening opening);

  void to_lobby(LobbyMessage message) { to_first_shard(std::move(message)); }
  void to_router(RouterMessage message) { to_first_shard(std::move(message)); }
  void to_first_shard(ShardMessage message);
  void to_shard(ShardIndex shard, ShardMessage message);
  void to_every_shard(const ShardMessage& message);
  void to_gateway(ShardIndex shard, GatewayMessage message);
  void to_link(LinkId link, LinkMessage message);
  void to_store(StoreMessage message);
  void to_assembler(UploadJob job) { to_assembler_.push_back(std::move(job)); }
  void dial(Member member) { to_dial_.push_back(std::move(member)); }

  template <typename Reply>
  void reply(Reply reply) {
    const ReplyTo to = reply.reply_to;
    if (to.link == LinkId::kNone) return to_gateway(to.shard, std::move(reply));
    to_link(to.link, Return{to.link, {}, std::move(reply)});
  }
  void charge(const ReplyTo& to, Cost cost);
  void answer(const ReplyTo& to, const v1::ServerFrame& frame);
  void refuse(const ReplyTo& to, v1::Scope scope, const Refusal& refusal);
  void refuse_request(const ReplyTo& to, const Refusal& why) { refuse(to, v1::SCOPE_REQUEST, why); }
  void refuse_channel(const ReplyTo& to, const Refusal& why) { refuse(to, v1::SCOPE_CHANNEL, why); }

  // The store's answers, each to whoever asked.
  void report(Save& save, Saved saved);
  void report(Load& load, Loaded loaded);
  void report(const AskItems& ask, std::span<const Item> items);
  void continue_with(auto then, auto value) {
    to_first_shard(
        Continuation{[then = std::move(then), value = std::move(value)] { then(value); }});
  }

  bool has_any_for(ShardIndex shard) const { return !to_shards_[shard].empty(); }
  std::vector<ShardMessage>& for_shard(ShardIndex shard) { return to_shards_[shard]; }
  std::vector<StoreMessage>& for_store() { return to_store_; }
  std::vector<UploadJob>& for_assembler() { return to_assembler_; }
  std::vector<Member>& for_dialling() { return to_dial_; }

 private:
  std::vector<std::vector<ShardMessage>> to_shards_;
  std::vector<StoreMessage> to_store_;
  std::vector<UploadJob> to_assembler_;
  std::vector<Member> to_dial_;
};

}  // namespace ttt::server
