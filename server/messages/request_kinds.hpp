// The table of requests. For each kind in ClientFrame it says where the request goes, how much room
// its answer needs, and what it costs. The switch has no default, so a new request does not compile
// until it has a row.
#pragma once

#include "model/price.hpp"
#include "model/reply_to.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::server {

enum class Route : std::uint8_t {
  // The session deals with these itself.
  kGreeting,
  kPing,
  kUploadPiece,
  kLeave,
  kOpening,
  // On any channel, to the first shard's Lobby, People or Events.
  kLobby,
  kPeople,
  kEvents,
  // To the channel's match or actor. A match deals with each of the three in its own way.
  kMove,        // MatchRunner::handle. An Update to every viewer answers it.
  kQuestion,    // answer_question.
  kInspection,  // Inspector, which plays the match again.
};

struct RequestKind {
  Route route;
  Room room;
  Cost price;  // Besides that of reading the frame, and of the answer's bytes.

  bool needs_open_channel() const { return route >= Route::kMove; }
};

inline RequestKind kind_of(const v1::ClientFrame& frame) {
  using enum v1::ClientFrame::BodyCase;
  switch (frame.body_case()) {
    case kHello: return {Route::kGreeting, Room::kNone, {}};
    case kPing: return {Route::kPing, Room::kNone, {}};
    case kUpload: return {Route::kUploadPiece, Room::kNone, {}};
    case kLeave: return {Route::kLeave, Room::kNone, {}};
    case kPlay:
    case kHost:
    case kJoin:
    case kResume: return {Route::kOpening, Room::kForOpened, price::kOpening};
    case kWatch:
      // A Watch that names no match may wait for ever, so it reserves no room in the queue.
      return {Route::kOpening, frame.watch().match().empty() ? Room::kNone : Room::kForOpened,
              price::kOpening};
    case kList:
    case kListGames: return {Route::kLobby, Room::kForAnswer, price::kQuestion};
    case kListMine:
    case kReadRecord: return {Route::kPeople, Room::kForAnswer, price::kQuestion};
    case kMakeCode:
    case kUseCode:
      return {Route::kPeople, Room::kForAnswer, price::kQuestion + price::kItemWritten};
    case kCreateEvent:
    case kListEvents: return {Route::kEvents, Room::kForAnswer, price::kQuestion};
    case kAttend:
    case kOrganise:
      return {Route::kQuestion, Room::kForAnswer, price::kQuestion + price::kItemWritten};
    case kKey:
    case kResign:
    case kRematch: return {Route::kMove, Room::kNone, price::kMove};
    case kInspect:
    case kSeek:
    case kPeek: return {Route::kInspection, Room::kForAnswer, price::kQuestion};
    case kReadStandings:
    case kListEventGames:
    case kListSteps:
    case kReadProgram:
    case kReadRules:
    case kReadSource:
    case BODY_NOT_SET: break;  // The match may be on a newer node, which knows the request.
  }
  return {Route::kQuestion, Room::kForAnswer, price::kQuestion};
}

}  // namespace ttt::server
