// Everything that the parts of the server say to one another. They share nothing else, so a
// message works alike within a thread and across threads. Between two parts, order is kept.
//
//   Gateway ──> Lobby ──> Arena <──> store
//      ^ └─────────────────^ │
//      └─────────────────────┘
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "match/record.hpp"
#include "match/refusal.hpp"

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

// A serialised ServerFrame with no channel.
using FrameBody = std::string;

// An Update, with what a gateway must know of it.
struct Piece {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool is_latest = true;
  FrameBody body;
};

// ----- To the lobby

struct SeatRequest {
  enum class Kind { kPlay, kHost, kJoin };

  Kind kind;
  Caller caller;
  Peer peer;
  Player player;
  std::string game;
  TimeControl clock;
  Invite invite = Invite::kNone;
  bool is_listed = true;
};

// A Resume that names no match.
struct FindSeat {
  Caller caller;
  TokenDigest token;
  std::uint64_t offset;
};

struct Follow {
  Caller caller;
};

struct Unfollow {
  Caller caller;
};

struct ListQuery {
  Caller caller;
  bool finished;
  Serial before;
  std::uint32_t size;
};

struct GamesQuery {
  Caller caller;
  std::string after;
};

// A match as it now stands, sent only once that is committed.
struct Report {
  RecordPtr record;
  std::uint32_t spectators = 0;
  bool is_first_player_there = false;
};

// The seat was not to be had. With no refusal, the lobby thinks again.
struct TurnedAway {
  MatchId match;
  SeatRequest request;
  std::optional<v1::ErrorCode> refusal;
};

struct RematchWanted {
  RecordPtr record;
  bool by_both;
};

struct Forgotten {
  MatchId match;
};

using LobbyMessage = std::variant<SeatRequest, FindSeat, Follow, Unfollow, ListQuery, GamesQuery,
                                  Report, TurnedAway, RematchWanted, Forgotten>;

// ----- To the arena that owns a match

struct Create {
  RecordPtr record;
};

// A live match found in the store at start-up.
struct Restore {
  RecordPtr record;
};

struct Enter {
  SeatRequest request;
};

struct Attach {
  Caller caller;
  std::optional<TokenDigest> token;  // With none, to watch.
  std::uint64_t offset = 0;
};

struct Detach {
  Caller caller;
  bool is_spectator;
};

struct Press {
  Caller caller;
  std::uint32_t number;
  char key;
  Time read_at;  // By the stopwatch.
};

struct Resign {
  Caller caller;
};

struct OfferRematch {
  Caller caller;
};

struct Rematched {
  std::variant<MatchId, v1::ErrorCode> result;
};

struct Fetch {
  Caller caller;
  std::uint32_t offset;
};

struct FetchSteps {
  Caller caller;
  std::uint32_t first;
};

struct Inspect {
  Caller caller;
  std::uint32_t step;
  std::uint32_t first;
};

// If not committed, it may have been all the same: only the reply is known to be lost.
struct Saved {
  bool is_committed;
};

struct Loaded {
  bool has_failed = false;
  RecordPtr record;  // Null if there is no such match.
  std::vector<LoggedKey> keys;
};

struct MatchMessage {
  MatchId match;
  std::variant<Create, Restore, Enter, Attach, Detach, Press, Resign, OfferRematch, Rematched,
               Fetch, FetchSteps, Inspect, Saved, Loaded>
      body;
};

// ----- To a gateway

struct Attached {
  Caller caller;
  MatchId match;
  bool is_spectator;
  FrameBody opened;
  Piece piece;
};

// For every viewer of the match at this gateway.
struct Broadcast {
  MatchId match;
  Piece piece;
};

struct Fetched {
  Caller caller;
  Piece piece;
};

// The request changed nothing, because it had been carried out before.
struct Repeated {
  Caller caller;
};

struct Answer {
  Caller caller;
  FrameBody body;
};

struct Refused {
  Caller caller;
  v1::Scope scope;
  Refusal refusal;
};

using GatewayMessage = std::variant<Attached, Broadcast, Fetched, Repeated, Answer, Refused>;

// ----- To the store

// Writes the record, a key, or both, at once. Each replaces what was in its place.
struct Save {
  RecordPtr record;
  bool writes_record = true;
  std::optional<LoggedKey> key;
  std::uint32_t key_index = 0;
};

struct Load {
  MatchId match;
};

using StoreMessage = std::variant<Save, Load, ListQuery>;

using ShardMessage = std::variant<LobbyMessage, MatchMessage, GatewayMessage>;

}  // namespace ttt::server
