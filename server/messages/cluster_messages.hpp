// The messages that only a cluster has. messages.hpp says who gets each.
#pragma once

#include <map>
#include <vector>

#include "model/item.hpp"
#include "model/node.hpp"
#include "model/record.hpp"
#include "model/reply_to.hpp"

namespace ttt::server {

// The channels that went through this link must be opened again.
struct LinkLost {
  LinkId link;
};

// The state of this node's link to another. With no link, dialling failed or the link was lost.
struct Dialled {
  NodeId node;
  LinkId link;
};

struct NodeGone {
  NodeId node;
};

// A node that has changed shared items asks the others to read them again, and each says when it
// has.
struct Notice {
  enum class Kind : std::uint8_t { kPleaseRefresh, kRefreshed };

  Kind kind;
  std::uint32_t number;  // The answer repeats it.
  NodeId from = NodeId::kNone;
};

// Who is at a live match. Lists need this, and it is not in the match's record.
struct Attendance {
  std::uint32_t spectators = 0;
  bool is_abandoned = false;  // Its only player has left.

  bool operator==(const Attendance&) const = default;
};

using AttendanceNews = std::map<Serial, Attendance>;

// A node's regular visit to the store. Among other things it adopts its share of the matches and
// actors whose node has gone.
struct Sweep {
  std::uint32_t share;
  std::uint32_t share_count;
  AttendanceNews attendance;
  bool looks_for_strays = false;  // A stray's owner is no node that ever existed, which is damage.
};

struct Swept {
  std::vector<RecordPtr> adopted;  // The oldest first.
  std::vector<MatchId> misplaced;  // Each waits to be paired while an older one does elsewhere.
  bool has_more = false;           // There may be more to adopt.
  std::vector<Damage> damaged;     // Adopted too, but nobody can play them.
  std::vector<Id> actors;          // Newly adopted, or with results to take.
  std::optional<std::vector<Item>> shared;  // All of them, if any has changed.
  std::optional<Format> format;             // Nothing, if the sweep failed.
};

// Where the store says that a match or an actor is.
struct Location {
  Id id;
  NodeId node;  // None, if its node has gone.
  bool is_live;
  bool is_queued = false;  // It waits to be paired.
};

// Sent while the store is slow to answer. A returning player may be waiting for the store to locate
// their match, so no grace period may end just now.
struct HoldGrace {};

}  // namespace ttt::server
