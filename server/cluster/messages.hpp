// The messages that only a cluster has. match/messages.hpp says who gets each.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "match/caller.hpp"
#include "match/record.hpp"

namespace ttt::server {

// One server, for as long as it holds one lease. It is never used again.
enum class NodeId : std::uint32_t { kNone };

// The channels that went through it must be opened again.
struct LinkLost {
  LinkId link;
};

// A pipe is a connection with another node, whose bytes a gateway only passes on.
struct Pipe {
  ShardIndex shard = 0;
  std::uint32_t session = 0;

  auto operator<=>(const Pipe&) const = default;
};

struct PipeWrite {
  Pipe pipe;
  std::string bytes;  // With none, it is closed.
};

// A node's housekeeping. Of the matches whose node has gone, it takes those in its share.
struct Sweep {
  std::uint32_t share;
  std::uint32_t share_count;
  std::map<Serial, std::uint32_t> spectators;  // The counts that have changed, for lists.
};

// What the store knows of the match that an opening is for.
struct Whereabouts {
  MatchId match;
  NodeId node;  // With none, its node has gone.
  bool is_live;
  bool is_queued = false;  // It waits to be paired.
};

struct Swept {
  std::vector<RecordPtr> adopted;  // The oldest first.
  std::vector<MatchId> misplaced;
  bool has_more = false;
  std::size_t unreadable = 0;  // Adopted too, but nobody can play them.
};

struct PipeOpened {
  Pipe pipe;
  NodeId dialled;  // With none, the other end dialled.
};

struct PipeRead {
  Pipe pipe;
  std::string bytes;    // With none, it has closed.
  std::string binding;  // With the first bytes: a secret that only this TLS connection's ends know.
};

// The store is slow to answer, so a player who is coming back may be waiting on it.
struct HoldGrace {};

}  // namespace ttt::server
