// What the parts of one shard have in common: settings, the time, and the outbox.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "match/limits.hpp"
#include "match/log.hpp"
#include "match/messages.hpp"
#include "match/tally.hpp"
#include "ttt/address.hpp"

namespace ttt::server {

inline constexpr ShardIndex kLobbyShard = 0;

inline ShardIndex shard_of(MatchId match, std::size_t shard_count) {
  return static_cast<ShardIndex>(static_cast<std::uint64_t>(match) % shard_count);
}

// Where the browser page is. With no URL, it is at this port of whichever host a client reached.
struct PageAddress {
  std::string url;
  std::uint16_t port = 0;
};

struct Settings {
  Limits limits;
  Catalogue games;  // At the start. The lobby keeps them from then on.
  PageAddress page;
  ShardIndex shard_count = 1;
  bool has_store = false;
  bool is_cluster = false;
  Log log;
  std::function<std::uint64_t()> random_bits;  // Only the lobby's shard calls it.
  std::function<Serial()> unix_microseconds;
  std::function<Time()> stopwatch;  // Only for metrics: the same in every shard, and never stale.
};

struct Member {
  NodeId node;
  Address address;

  bool operator==(const Member&) const = default;
};

class Outbox {
 public:
  explicit Outbox(ShardIndex shard_count) : to_shards_(shard_count) {}

  void to_lobby(LobbyMessage message) { to_shards_[kLobbyShard].emplace_back(std::move(message)); }

  template <typename Body>
  void to_match(MatchId match, Body body) {
    to_shards_[shard_of(match, to_shards_.size())].emplace_back(
        MatchMessage{match, std::move(body)});
  }

  void to_gateway(ShardIndex shard, GatewayMessage message) {
    to_shards_[shard].emplace_back(std::move(message));
  }

  void to_relay(RelayMessage message) { to_shards_[kLobbyShard].emplace_back(std::move(message)); }

  // To this node's own lobby or match.
  void open_here(Opening opening) {
    std::visit(
        [this]<typename Request>(Request& request) {
          if constexpr (std::is_same_v<Request, Visit>) {
            to_match(request.match, request.attach);
          } else {
            to_lobby(std::move(request));
          }
        },
        opening);
  }

  template <typename Reply>
  void reply(Reply reply) {
    const Caller caller = reply.caller;
    if (caller.link == LinkId::kNone) return to_gateway(caller.shard, std::move(reply));
    to_relay(Return{caller.link, {}, std::move(reply)});
  }

  void refuse_request(Caller caller, Refusal refusal) {
    reply(Refused{caller, v1::SCOPE_REQUEST, std::move(refusal)});
  }
  void refuse_channel(Caller caller, Refusal refusal) {
    reply(Refused{caller, v1::SCOPE_CHANNEL, std::move(refusal)});
  }

  void to_store(StoreMessage message) { to_store_.push_back(std::move(message)); }
  void dial(Member member) { to_dial_.push_back(std::move(member)); }

  std::vector<ShardMessage>& for_shard(ShardIndex shard) { return to_shards_[shard]; }
  std::vector<StoreMessage>& for_store() { return to_store_; }
  std::vector<Member>& for_dialling() { return to_dial_; }

 private:
  std::vector<std::vector<ShardMessage>> to_shards_;
  std::vector<StoreMessage> to_store_;
  std::vector<Member> to_dial_;
};

struct Context {
  Context(const Settings& shared, ShardIndex index)
      : settings(shared), limits(shared.limits), shard(index), outbox(shared.shard_count) {}

  const Settings& settings;
  const Limits& limits;
  ShardIndex shard;
  Time now;
  Time grace_held_until;  // No grace period ends before this.
  Outbox outbox;
  Tally tally;
  v1::ServerFrame update_frame;  // Reused, which saves its allocations on every move.
};

}  // namespace ttt::server
