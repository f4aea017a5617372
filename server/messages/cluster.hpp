// The messages that only a cluster has. messages.hpp says who gets each.
#pragma once

#include <map>
#include <vector>

#include "model/node.hpp"
#include "model/record.hpp"
#include "model/reply_to.hpp"

namespace ttt::server {

// The channels that went through it must be opened again.
struct LinkLost {
  LinkId link;
};

// How this node's dial to another stands. With no link, it has failed or been lost.
struct Dialled {
  NodeId node;
  LinkId link;
};

struct NodeGone {
  NodeId node;
};

// What lists must know of a match beyond its record.
struct Crowd {
  std::uint32_t spectators = 0;
  bool is_abandoned = false;

  bool operator==(const Crowd&) const = default;
};

using CrowdNews = std::map<Serial, Crowd>;

// A node's housekeeping. Of the matches whose node has gone, it takes those in its share.
struct Sweep {
  std::uint32_t share;
  std::uint32_t share_count;
  CrowdNews crowds;
  bool looks_for_strays = false;  // Matches whose owner is no node that there ever was.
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
  std::vector<Damage> damaged;  // Adopted too, but nobody can play them.
  std::optional<bool> has_format_2;
};

// The store is slow to answer, so a player who is coming back may be waiting on it.
struct HoldGrace {};

}  // namespace ttt::server
