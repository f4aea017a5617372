// Who is asking: all that a match or the lobby knows of a connection.
#pragma once

#include <cstdint>
#include <utility>

namespace ttt::server {

using ShardIndex = std::uint16_t;

// Where a connection comes from, as far as limits care.
struct Peer {
  std::uint64_t network = 0;  // An IPv4 address, or the /64 of an IPv6 one.
  bool is_exempt = false;
};

// A connection between two nodes of a cluster. Each end has its own number for it.
enum class LinkId : std::uint32_t { kNone };

// Which of a client's connections this is, if the client says.
struct Attempt {
  std::uint32_t client = 0;
  std::uint32_t number = 0;
};

// One opening of one channel: where answers go.
struct Caller {
  std::uint32_t session = 0;
  std::uint32_t channel = 0;
  std::uint32_t opening = 0;  // 0 for a request that is on no channel.
  ShardIndex shard = 0;
  // Room held for the answer in the connection's queue. The answer hands it back.
  std::uint16_t reserved_bytes = 0;
  LinkId link = LinkId::kNone;  // Set if the connection is on another node.
  Attempt attempt;

  bool operator==(const Caller& other) const {
    return session == other.session && opening == other.opening && shard == other.shard &&
           link == other.link;
  }

  // Both are from one client, which asked for this one first.
  bool is_older_than(const Caller& other) const {
    return attempt.client != 0 && attempt.client == other.attempt.client &&
           std::pair(attempt.number, opening) < std::pair(other.attempt.number, other.opening);
  }
};

}  // namespace ttt::server
