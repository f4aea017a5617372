// Everything that the parts of the server say to one another. They share nothing else, so a
// message works alike within a thread and across threads. Between any two parts, order is kept.
//
//   gateway ──> lobby ──> match <──> store
//      ^ └────────────────^ │
//      └────────────────────┘
//
// An actor takes a match's place in this picture, and gets a viewer's messages in the same way.
// In a cluster, the router finds the node for each opening, and a link carries messages there.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "messages/cluster_messages.hpp"
#include "messages/store_messages.hpp"
#include "model/overloaded.hpp"
#include "model/price.hpp"
#include "model/refusal.hpp"

namespace ttt::server {

// A serialised ServerFrame with no channel.
using FrameBody = std::string;

// A serialised Update, with the part of the display that it holds. An actor has no display, so its
// pieces have a size of 0 and are always marked as the latest.
struct Piece {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool is_latest = true;
  FrameBody body;
};

// The envelope of every request that does not open a channel. It goes to its channel's match or
// actor, or else to the lobby. Nothing on the way reads the frame, so a node can relay a request
// that it does not know.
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
  Peer peer;  // Only for nodes of version 0.2, which count by network and not by payer.
  Player player;
  std::string game;
  TimeControl clock;
  Invite invite = Invite::kNone;
  bool is_listed = true;
  bool is_open = false;
  // The players that the server is to run, by name: in the other seat, and in the asker's own.
  std::string against;
  std::string own_program;
  // What was uploaded in place of a name. An upload never crosses to another node.
  GamePtr upload;
  lc2::players::ProgramPtr uploaded_player;

  bool has_invite() const { return kind == Kind::kJoin || kind == Kind::kWatch; }
  bool has_upload() const { return upload || uploaded_player; }
  // A node of version 0.2 would ignore that part of the request.
  bool has_bot_or_open_seat() const { return player.is_bot || is_open || !against.empty(); }
};

// A Resume that names no match.
struct FindSeat {
  ReplyTo reply_to;
  TokenDigest token;
  std::uint64_t offset;
  bool is_bot = false;
};

// A Watch that names no match. Whoever sends one is a follower.
struct Follow {
  ReplyTo reply_to;
};

struct Attach {
  ReplyTo reply_to;
  std::optional<TokenDigest> token;  // With none, to watch.
  std::uint64_t offset = 0;
  bool is_bot = false;  // A program is taking the seat over.
};

// A Resume or Watch that names its match or actor.
struct Visit {
  Id id;
  Attach attach;
};

// A request to open a channel. The gateway does not know where its match is.
using Opening = std::variant<SeatRequest, FindSeat, Visit, Follow>;

// An opening that has reached the node which is to serve it.
struct Routed {
  Opening opening;
  // Set if the store says that this node owns the match. If the lobby does not know the match yet,
  // this node is still adopting it.
  MatchId live_match = MatchId::kNone;
  // For a request to be paired: the store says that the player already has a seat in that match.
  bool is_already_paired = false;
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

// The match had no seat for this player. With no refusal, the lobby looks for another match.
struct TurnedAway {
  MatchId match;
  SeatRequest request;
  std::optional<v1::ErrorCode> refusal;
};

struct RematchWanted {
  RecordPtr record;
  bool by_both;
  Payer payer;
  UploadedPlayers uploaded;
};

// The match has left memory, or could not be created.
struct Forgotten {
  MatchId match;
  v1::ErrorCode why = v1::ERROR_CODE_UNKNOWN_MATCH;
};

using LobbyMessage = std::variant<Request, Routed, Unfollow, Report, TurnedAway, RematchWanted,
                                  Forgotten, Damage, LinkLost>;

// ----- To a match or an actor, from one of its viewers

struct Detach {
  ReplyTo reply_to;
  bool is_spectator;
  bool is_excused = false;  // A node failed, through no fault of the player's.
};

// Asks for the display from this offset, to catch up.
struct Fetch {
  ReplyTo reply_to;
  std::uint32_t offset;
};

// Whoever was waiting to open this channel has gone.
struct Withdraw {
  ReplyTo reply_to;
};

using ViewerMessage = std::variant<Request, Detach, Fetch, Withdraw>;

// ----- To a match

struct Enter {
  SeatRequest request;
};

struct Create {
  RecordPtr record;
  Payer payer;
  std::optional<Enter> first;  // The player who asked for the match, if one did.
  UploadedPlayers uploaded;
};

// A live match that was found in the store at start-up, or adopted from a node that has gone.
struct Restore {
  RecordPtr record;
};

struct Rematched {
  std::variant<MatchId, v1::ErrorCode> result;
};

// Someone is waiting for the same game in another match, so the player here should ask again.
struct Misplaced {};

// Ends a live match with no result.
struct End {
  enum class Cause : std::uint8_t { kOperator, kGaveWay, kAbsence, kPlayerRemoved };

  Cause cause;
  PerSeat<bool> absent;  // With kAbsence.
};

struct Hide {};

// A live match that was found damaged at start-up, or when it was adopted.
struct SetAside {};

struct MatchMessage {
  using Body = std::variant<Request, Detach, Fetch, Withdraw, Attach, Create, Restore, Enter,
                            Rematched, Saved, Misplaced, End, Hide, SetAside, Loaded>;

  MatchId match;
  Body body;
};

// ----- To an actor

// A result for this actor has been committed.
struct ResultWaiting {};

// From the lobby, to the readers of a match that it was asked to create.
struct Created {
  MatchId match;
  std::optional<v1::ErrorCode> failure;  // If so, the match is certainly not in the store.
};

struct ActorMessage {
  using Body = std::variant<Request, Detach, Fetch, Withdraw, Attach, ResultWaiting, Created>;

  Id actor;
  Body body;
};

// ----- To the first shard's other parts

struct ForPeople {
  Request request;
};

struct ForEvents {
  Request request;
};

// ----- To a gateway

struct Attached {
  ReplyTo reply_to;
  Id id;
  bool is_spectator;
  FrameBody opened;
  Piece piece;
  LinkId via = LinkId::kNone;  // Set if the match or actor is on another node.
};

// For every viewer of that match or actor at this gateway.
struct Broadcast {
  Id id;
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

// The cost of work that a thread with no ledger did for an address, which may have hung up by now.
struct Charged {
  ReplyTo reply_to;
  Cost cost;
};

// The match that this opening asked for is taking a long time to load. If the client has gone, the
// gateway answers with Withdraw.
struct StillLoading {
  ReplyTo reply_to;
  MatchId match;
  LinkId via = LinkId::kNone;
};

using GatewayMessage =
    std::variant<Attached, Broadcast, Fetched, Repeated, Answer, Refused, Charged, StillLoading>;

// ----- To the store

struct Locate {
  Opening opening;
};

using StoreMessage = std::variant<Save, Load, ReadItems, AskItems, ListQuery, Locate, Sweep>;

// ----- To the assembler's thread

// An Organise that enters an uploaded player. It goes back to its gateway once it is assembled.
struct Entering {
  Request request;
};

// A request whose game or player has yet to be assembled.
struct UploadJob {
  std::variant<SeatRequest, Entering> request;
  std::vector<SourceFile> files;
};

// ----- To the router

struct Located {
  Opening opening;
  std::optional<Location> found;
};

using RouterMessage = std::variant<Opening, Unfollow, Located, Dialled>;

// ----- To a link with another node

struct Relayed {
  Id id;
  ViewerMessage message;
};

// What one node can ask of another, for one of its clients.
using NodeRequest = std::variant<Routed, Unfollow, Relayed>;

struct Forward {
  LinkId link;
  NodeRequest request;
};

// For gateways on another node. It crosses once, however many gateways it is for.
struct Return {
  LinkId link;
  std::vector<ShardIndex> shards;  // Only for a Broadcast.
  GatewayMessage message;
};

struct Tell {
  LinkId link;
  Notice notice;
};

using LinkMessage = std::variant<Forward, Return, Tell, NodeGone>;

// ----- To a shard

// Sent to every shard, with all of the shared items.
struct SharedChanged {
  SharedTable shared;
};

// On a server with no store, the first shard keeps the items that the others save.
struct KeepItems {
  std::vector<Item> items;
};

using ShardMessage =
    std::variant<MatchMessage, GatewayMessage, LobbyMessage, ActorMessage, RouterMessage,
                 LinkMessage, LinkLost, Continuation, SharedChanged, KeepItems, Swept, Notice,
                 HoldGrace, ForPeople, ForEvents, Entering>;

inline const ReplyTo& reply_to_of(const Opening& opening) {
  using Result = const ReplyTo&;
  return std::visit(
      Overloaded{[](const SeatRequest& request) -> Result { return request.reply_to; },
                 [](const FindSeat& request) -> Result { return request.reply_to; },
                 [](const Visit& visit) -> Result { return visit.attach.reply_to; },
                 [](const Follow& follow) -> Result { return follow.reply_to; }},
      opening);
}

}  // namespace ttt::server
