// Everything that the parts of the server say to one another. They share nothing else, so a
// message works alike within a thread and across threads. Between two parts, order is kept.
//
//   Gateway ──> Lobby ──> Arena <──> store
//      ^ └─────────────────^ │
//      └─────────────────────┘
//
// In a cluster, a Relay stands between a gateway and whatever is on another node.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cluster/messages.hpp"
#include "match/caller.hpp"
#include "match/record.hpp"
#include "match/refusal.hpp"

namespace ttt::server {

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
                                  Report, TurnedAway, RematchWanted, Forgotten, LinkLost>;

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
  bool is_excused = false;  // A node failed, through no fault of the player's.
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
  bool has_clashed = false;  // Another node's match has the same ID, serial or invite.
};

// Someone is waiting for the same game in another match, so the player here should ask again.
struct Misplaced {};

struct Loaded {
  bool has_failed = false;
  RecordPtr record;  // Null if there is no such match.
  std::vector<LoggedKey> keys;
};

struct MatchMessage {
  MatchId match;
  std::variant<Create, Restore, Enter, Attach, Detach, Press, Resign, OfferRematch, Rematched,
               Fetch, FetchSteps, Inspect, Saved, Misplaced, Loaded>
      body;
};

// A Resume or Watch that names its match.
struct Visit {
  MatchId match;
  Attach attach;
};

// A request to open a channel. The gateway does not know where its match is.
using Opening = std::variant<SeatRequest, FindSeat, Visit, Follow>;

// ----- To a gateway

struct Attached {
  Caller caller;
  MatchId match;
  bool is_spectator;
  FrameBody opened;
  Piece piece;
  LinkId via = LinkId::kNone;  // Set if the match is on another node.
};

// For every viewer of the match at this gateway.
struct Broadcast {
  MatchId match;
  Piece piece;
  LinkId via = LinkId::kNone;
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

using GatewayMessage =
    std::variant<Attached, Broadcast, Fetched, Repeated, Answer, Refused, LinkLost, PipeWrite>;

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

struct Locate {
  Opening opening;
};

using StoreMessage = std::variant<Save, Load, ListQuery, Locate, Sweep>;

// ----- To the relay

struct Located {
  Opening opening;
  std::optional<Whereabouts> found;
};

// For a match on another node.
struct Forward {
  LinkId link;
  MatchMessage message;
};

// For gateways on another node. It crosses once, however many there are.
struct Return {
  LinkId link;
  std::vector<ShardIndex> shards;  // Only for a Broadcast.
  GatewayMessage message;
};

using RelayMessage =
    std::variant<Opening, Unfollow, Located, Swept, Forward, Return, PipeOpened, PipeRead>;

using ShardMessage =
    std::variant<LobbyMessage, MatchMessage, GatewayMessage, RelayMessage, HoldGrace>;

inline const Caller& caller_of(const Opening& opening) {
  if (const auto* visit = std::get_if<Visit>(&opening)) return visit->attach.caller;
  if (const auto* request = std::get_if<SeatRequest>(&opening)) return request->caller;
  if (const auto* request = std::get_if<FindSeat>(&opening)) return request->caller;
  return std::get<Follow>(opening).caller;
}

}  // namespace ttt::server
