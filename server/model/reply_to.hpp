// Who is asking: all that a match or the lobby knows of a connection.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "model/mix.hpp"

namespace ttt::server {

using ShardIndex = std::uint16_t;

// Where a connection comes from, as far as limits care.
struct Peer {
  std::uint64_t network = 0;  // An IPv4 address, or the /64 of an IPv6 one.
  bool is_exempt = false;
};

// The address that is charged for a request, in short. An exempt one is nobody.
enum class Payer : std::uint32_t { kNobody };

inline Payer payer_of(Peer peer) {
  return peer.is_exempt ? Payer::kNobody : static_cast<Payer>(mix(peer.network) >> 32 | 1);
}

inline constexpr std::uint32_t kMostShards = 256;

// A connection between two nodes of a cluster. Each end has its own number for it.
enum class LinkId : std::uint32_t { kNone };

inline ShardIndex shard_of(LinkId link) {
  return static_cast<ShardIndex>(static_cast<std::uint32_t>(link) % kMostShards);
}

// The client's own number for a request, which the answer repeats.
using RequestNumber = std::optional<std::uint32_t>;

// Which of a client's connections this is, if the client says.
struct Attempt {
  std::uint32_t client = 0;
  std::uint32_t number = 0;
};

// Where an answer goes. Two are equal if they are for the same opening of a channel.
struct ReplyTo {
  std::uint32_t session = 0;
  std::uint32_t channel = 0;
  std::uint32_t opening = 0;  // 0 for a request that is on no channel.
  ShardIndex shard = 0;
  // Room held for the answer in the connection's queue. The answer hands it back.
  std::uint16_t reserved_bytes = 0;
  LinkId link = LinkId::kNone;  // Set if the connection is on another node.
  Attempt attempt;
  RequestNumber request;
  Payer payer = Payer::kNobody;

  bool operator==(const ReplyTo& other) const {
    return session == other.session && opening == other.opening && shard == other.shard &&
           link == other.link;
  }

  // Both are from one client, which asked for this one first.
  bool is_older_than(const ReplyTo& other) const {
    return attempt.client != 0 && attempt.client == other.attempt.client &&
           std::pair(attempt.number, opening) < std::pair(other.attempt.number, other.opening);
  }
};

}  // namespace ttt::server
