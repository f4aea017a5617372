// What the shards ask of the store, and what it answers. A read waits for earlier commits, so it
// sees them. Later commits do not wait for it. The exception is a Save with `can_wait`, which a
// read may overtake.
//
// Some messages have a callback named `then`, which is called with the answer on the first shard.
// If the node loses its lease first, `then` is never called.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/item_table.hpp"
#include "model/programs.hpp"
#include "model/reply_to.hpp"
#include "model/search.hpp"

namespace ttt::server {

inline constexpr Duration kStoreRetryDelay = std::chrono::seconds(1);

// Writes any of a match's record, one of its keys, and some items, all or nothing. Each replaces
// what was in its place. If the record cannot be written, neither are the items.
struct Save {
  RecordPtr record;  // Null to write only items. Otherwise the answer is a Saved, to that match.
  bool writes_record = true;
  std::optional<LoggedKey> key;
  std::uint32_t key_index = 0;
  bool can_wait = false;  // Nobody is there to see it, so moves may go first.
  std::vector<Item> items;
  std::function<void(bool is_committed)> then;
};

struct Saved {
  enum class Fate : std::uint8_t {
    kCommitted,
    kUnknown,       // The commit failed, or else only its reply was lost.
    kClashed,       // Another match has the same ID, serial or invite.
    kAlreadyEnded,  // An earlier write that seemed to fail had in fact ended the match.
  };

  Fate fate;
  RecordPtr ending;  // With kAlreadyEnded, the record that the store has.
};

struct Loaded {
  bool has_failed = false;
  RecordPtr record;  // Null if there is no such match.
  std::vector<LoggedKey> keys;
  std::string damage;                // Why it cannot be read, if it cannot.
  MatchId rematch = MatchId::kNone;  // If one followed it.
  UploadedPlayers uploaded;
};

struct Load {
  MatchId match;
  std::function<void(const Loaded&)> then;  // Without this, the answer goes to the match.
};

struct ReadItems {
  ItemQuery query;
  std::function<void(const std::optional<std::vector<Item>>&)> then;  // Nothing, if it failed.
};

// Reads items for a client. The answer is made on the store's thread, where it holds up no move, so
// `make_answer` must use nothing of a shard's. The client is charged for each item.
struct AskItems {
  ReplyTo reply_to;
  ItemQuery query;
  std::function<v1::ServerFrame(std::span<const Item>)> make_answer;
};

// A position in a list of matches. Lists go from the highest rank down, and by serial within a
// rank. When a list is simply newest first, every rank is 0.
struct ListPlace {
  std::int64_t rank = INT64_MAX;
  Serial serial = INT64_MAX;

  auto operator<=>(const ListPlace&) const = default;
};

// The answer goes straight to the client.
struct ListQuery {
  ReplyTo reply_to;
  bool finished = false;
  bool is_for_lobby = false;
  bool only_waiting = false;
  std::uint32_t size = 0;
  ListPlace before;
  Search search;
  SharedTable shared;  // For the rulings that hide matches.
};

// What the store holds when a server starts, or when a node joins a cluster.
struct StartingState {
  Format format = kNewestFormat;
  std::vector<Item> shared;
  // The remaining fields are empty in a cluster, where a node adopts its share after it has joined.
  std::vector<RecordPtr> live_matches;  // The oldest first.
  std::vector<Damage> damaged;
  Serial last_serial = 0;
  std::vector<Id> actors;
};

// Carries a `then`, with its answer, to the first shard.
struct Continuation {
  std::function<void()> run;
};

}  // namespace ttt::server
