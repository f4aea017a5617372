// Who is asking: all that a match or the lobby knows of a connection.
#pragma once

#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include "model/mix.hpp"

namespace ttt::server {

using ShardIndex = std::uint16_t;

// Where a connection comes from, as far as limits care.
struct Peer {
  std::uint64_t network = 0;  // An IPv4 address, or the /64 of an IPv6 one.
  bool is_exempt = false;
};

// Who is charged for a piece of work. For an address this is a hash, which is always odd.
enum class Payer : std::uint32_t {
  kExempt = 0,  // Any address that the operator has exempted. Nothing is counted for it.
  kServer = 2,  // The server's own work, such as ending a match that nobody is at.
};

inline Payer payer_of(Peer peer) {
  return peer.is_exempt ? Payer::kExempt : static_cast<Payer>(mix(peer.network) >> 32 | 1);
}

inline bool is_address(Payer payer) {
  return payer != Payer::kExempt && payer != Payer::kServer;
}

inline constexpr std::uint32_t kMostShards = 256;

// A connection between two nodes of a cluster. Each end has its own number for the connection.
enum class LinkId : std::uint32_t { kNone };

inline ShardIndex shard_of(LinkId link) {
  return static_cast<ShardIndex>(static_cast<std::uint32_t>(link) % kMostShards);
}

// The client's own number for a request, which the answer repeats.
using RequestNumber = std::optional<std::uint32_t>;

// A client may number its connections. A request that arrives late on an old connection then cannot
// take a seat back from a newer one.
struct Attempt {
  std::uint32_t client = 0;
  std::uint32_t number = 0;
};

inline constexpr std::uint32_t kHistoryPieceBytes = 16 << 10;

// The room that a request reserves in its connection's queue of output, so that the answer is sure
// to fit. Each value is a number of bytes. The answer hands the room back.
enum class Room : std::uint16_t {
  kNone = 0,
  kForOpened = 512,  // The Update that follows Opened is sent only if there is room.
  kForHistory = kHistoryPieceBytes + 1024,
  kForAnswer = 60'000,
};

// Where an answer goes. Two are equal if they are for the same opening of a channel.
struct ReplyTo {
  std::uint32_t session = 0;
  std::uint32_t channel = 0;
  std::uint32_t opening = 0;  // Counts the shard's openings. 0 for a request on no channel.
  ShardIndex shard = 0;
  Room room = Room::kNone;
  LinkId link = LinkId::kNone;  // Set if the connection is on another node.
  Attempt attempt;
  RequestNumber request;
  Payer payer = Payer::kServer;

  bool operator==(const ReplyTo& other) const {
    return session == other.session && opening == other.opening && shard == other.shard &&
           link == other.link;
  }

  // Whether both come from one client, and that client sent this request first.
  bool is_older_than(const ReplyTo& other) const {
    return attempt.client != 0 && attempt.client == other.attempt.client &&
           std::pair(attempt.number, opening) < std::pair(other.attempt.number, other.opening);
  }

  // For a message to the same channel that is not the answer to this request.
  ReplyTo unasked() const {
    ReplyTo copy = *this;
    copy.room = Room::kNone;
    copy.request.reset();
    return copy;
  }
};

// Tells one opening of a channel from all the others that a node serves.
using OpeningKey = std::tuple<LinkId, ShardIndex, std::uint32_t, std::uint32_t>;

inline OpeningKey key_of(const ReplyTo& reply_to) {
  return {reply_to.link, reply_to.shard, reply_to.session, reply_to.opening};
}

}  // namespace ttt::server
