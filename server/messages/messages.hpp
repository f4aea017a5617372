// Everything that the parts of the server say to one another. They share nothing else, so a
// message works alike within a thread and across threads. Between two parts, order is kept.
//
//   gateway ──> lobby ──> match <──> store
//      ^ └────────────────^ │
//      └────────────────────┘
//
// In a cluster, the router finds the node for each opening, and a link carries messages there.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "messages/cluster.hpp"
#include "model/price.hpp"
#include "model/record.hpp"
#include "model/refusal.hpp"
#include "model/reply_to.hpp"
#include "model/search.hpp"

namespace ttt::server {

// A serialised ServerFrame with no channel.
using FrameBody = std::string;

// The gateway holds this much of a client's queue for the answer to a Request.
inline constexpr std::uint16_t kLargestAnswerBytes = 60'000;
inline constexpr std::uint32_t kHistoryPieceBytes = 16 << 10;

// An Update, with what a gateway must know of it.
struct Piece {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool is_latest = true;
  FrameBody body;
};

// The envelope of every request that does not open a channel. It goes to its channel's match, or
// else to the lobby. Nothing on the way reads the frame, so a node can relay one that it does not
// know.
struct Request {
  ReplyTo reply_to;
  std::string frame;  // A ClientFrame, as the client sent it.
  Time read_at;       // By the stopwatch.
};

// ----- To the lobby

struct SeatRequest {
  enum class Kind { kPlay, kHost, kJoin, kWatch };  // The last wants no seat, but has an invite.

  Kind kind;
  ReplyTo reply_to;
  Peer peer;
  Player player;
  std::string game;
  TimeControl clock;
  Invite invite = Invite::kNone;
  bool is_listed = true;
  GamePtr upload;  // In place of the game of that name. It does not cross to another node.

  bool has_invite() const { return kind == Kind::kJoin || kind == Kind::kWatch; }
};

// A Resume that names no match.
struct FindSeat {
  ReplyTo reply_to;
  TokenDigest token;
  std::uint64_t offset;
};

struct Follow {
  ReplyTo reply_to;
};

struct Attach {
  ReplyTo reply_to;
  std::optional<TokenDigest> token;  // With none, to watch.
  std::uint64_t offset = 0;
};

// A Resume or Watch that names its match.
struct Visit {
  MatchId match;
  Attach attach;
};

// A request to open a channel. The gateway does not know where its match is.
using Opening = std::variant<SeatRequest, FindSeat, Visit, Follow>;

// An opening that has reached the node which is to serve it.
struct Routed {
  Opening opening;
  MatchId live_match = MatchId::kNone;  // The node must have it, or has yet to take it over.
};

struct Unfollow {
  ReplyTo reply_to;
};

// A match as it now stands, sent only once that is committed.
struct Report {
  RecordPtr record;
  std::uint32_t spectators = 0;
  bool is_first_player_there = false;
  bool is_abandoned = false;  // Its only player has left.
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

using LobbyMessage = std::variant<Request, Routed, Unfollow, Report, TurnedAway, RematchWanted,
                                  Forgotten, Damage, LinkLost>;

// ----- To a match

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

struct Detach {
  ReplyTo reply_to;
  bool is_spectator;
  bool is_excused = false;  // A node failed, through no fault of the player's.
};

struct Rematched {
  std::variant<MatchId, v1::ErrorCode> result;
};

struct Fetch {
  ReplyTo reply_to;
  std::uint32_t offset;
};

// If not committed, it may have been all the same: only the reply is known to be lost.
struct Saved {
  bool is_committed;
  bool has_clashed = false;  // Another node's match has the same ID, serial or invite.
};

// Someone is waiting for the same game in another match, so the player here should ask again.
struct Misplaced {};

// Ends a live match with no result.
struct End {
  enum class Cause : std::uint8_t { kOperator, kGaveWay };

  Cause cause;
};

struct Hide {};

// A live match that was found damaged at start-up, or when it was taken over.
struct SetAside {};

struct Loaded {
  bool has_failed = false;
  RecordPtr record;  // Null if there is no such match.
  std::vector<LoggedKey> keys;
  std::string damage;  // Why it cannot be read, if it cannot.
};

struct MatchMessage {
  using Body = std::variant<Request, Create, Restore, Enter, Attach, Detach, Rematched, Fetch,
                            Saved, Misplaced, End, Hide, SetAside, Loaded>;

  MatchId match;
  Body body;
};

// ----- To a gateway

struct Attached {
  ReplyTo reply_to;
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
  ReplyTo reply_to;
  Piece piece;
};

// The request changed nothing, because it had been carried out before.
struct Repeated {
  ReplyTo reply_to;
};

struct Answer {
  ReplyTo reply_to;
  FrameBody body;
};

struct Refused {
  ReplyTo reply_to;
  v1::Scope scope;
  v1::ErrorCode code;
  FrameBody body;
};

// Work that was done for an address, beyond the price of its request. It may have hung up by now.
struct Charged {
  ReplyTo reply_to;
  Cost cost;
};

using GatewayMessage =
    std::variant<Attached, Broadcast, Fetched, Repeated, Answer, Refused, Charged, LinkLost>;

// ----- To the store

// Writes the record, a key, or both, at once. Each replaces what was in its place.
struct Save {
  RecordPtr record;
  bool writes_record = true;
  std::optional<LoggedKey> key;
  std::uint32_t key_index = 0;
  bool can_wait = false;  // Nobody is there to see it.
};

struct Load {
  MatchId match;
};

// Lists go from the highest place down. In the order of the newest first, every rank is 0.
struct ListPlace {
  std::int64_t rank = INT64_MAX;
  Serial serial = INT64_MAX;

  auto operator<=>(const ListPlace&) const = default;
};

struct ListQuery {
  ReplyTo reply_to;
  bool finished = false;
  bool is_for_lobby = false;
  bool only_waiting = false;
  std::uint32_t size = 0;
  ListPlace before;
  Search search;
};

struct Locate {
  Opening opening;
};

using StoreMessage = std::variant<Save, Load, ListQuery, Locate, Sweep>;

// ----- To the workshop

// A Host whose game has yet to be assembled.
struct Commission {
  SeatRequest request;
  std::vector<SourceFile> files;
};

// ----- To the router

struct Located {
  Opening opening;
  std::optional<Whereabouts> found;
};

using RouterMessage = std::variant<Opening, Unfollow, Located, Dialled>;

// ----- To a link with another node

using NodeRequest = std::variant<Routed, Unfollow, MatchMessage>;

struct Forward {
  LinkId link;
  NodeRequest request;
};

// For gateways on another node. It crosses once, however many there are.
struct Return {
  LinkId link;
  std::vector<ShardIndex> shards;  // Only for a Broadcast.
  GatewayMessage message;
};

using LinkMessage = std::variant<Forward, Return, NodeGone>;

using ShardMessage = std::variant<LobbyMessage, MatchMessage, GatewayMessage, RouterMessage,
                                  LinkMessage, Swept, HoldGrace>;

inline const ReplyTo& reply_to_of(const Opening& opening) {
  if (const auto* visit = std::get_if<Visit>(&opening)) return visit->attach.reply_to;
  if (const auto* request = std::get_if<SeatRequest>(&opening)) return request->reply_to;
  if (const auto* request = std::get_if<FindSeat>(&opening)) return request->reply_to;
  return std::get<Follow>(opening).reply_to;
}

}  // namespace ttt::server
