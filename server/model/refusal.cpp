#include "model/refusal.hpp"

#include <string_view>

namespace ttt::server {
namespace {

bool is_passing(v1::ErrorCode code) {
  return code == v1::ERROR_CODE_STORE_UNAVAILABLE || code == v1::ERROR_CODE_BUSY ||
         code == v1::ERROR_CODE_MATCH_MOVING || code == v1::ERROR_CODE_TIMED_OUT ||
         code == v1::ERROR_CODE_TOO_MANY_FRAMES || code == v1::ERROR_CODE_TOO_MANY_GUESSES ||
         code == v1::ERROR_CODE_OVER_BUDGET;
}

}  // namespace

std::string_view usual_sentence(v1::ErrorCode code) {
  switch (code) {
    case v1::ERROR_CODE_FRAME_TOO_LARGE:
      return "the frame is over 1024 bytes, or in another protocol; this port speaks ttt.v1";
    case v1::ERROR_CODE_MALFORMED_FRAME: return "the frame is not a ttt.v1.ClientFrame";
    case v1::ERROR_CODE_UNKNOWN_CHANNEL: return "that channel is not open";
    case v1::ERROR_CODE_STORE_UNAVAILABLE:
      return "the server cannot use its storage just now; play goes on when it can";
    case v1::ERROR_CODE_BUSY: return "the server is busy; try again in a moment";
    case v1::ERROR_CODE_MATCH_MOVING:
      return "the match is moving to another node; play goes on in a moment";
    case v1::ERROR_CODE_UNKNOWN_MATCH:
      return "there is no such match on this server; 'ttt list' shows the public ones";
    case v1::ERROR_CODE_UNKNOWN_INVITE:
      return "that invite is unknown or has expired; check it, or ask the host for a new one";
    case v1::ERROR_CODE_INVITE_USED:
      return "that invite has already been used; ask the host for a new one";
    case v1::ERROR_CODE_WRONG_TOKEN: return "that token holds no seat here";
    case v1::ERROR_CODE_SEAT_RESUMED:
      return "this seat was resumed elsewhere; 'ttt resume' takes it back";
    case v1::ERROR_CODE_BAD_OFFSET:
      return "the server has gone back to an earlier point in this match; 'ttt resume' goes on "
             "from there";
    case v1::ERROR_CODE_NOT_SEATED: return "you are watching, not playing";
    case v1::ERROR_CODE_NOT_STARTED: return "the match starts when your opponent arrives";
    case v1::ERROR_CODE_NOT_YOUR_TURN: return "it is not your turn";
    case v1::ERROR_CODE_KEY_OUT_OF_ORDER:
      return "send one key at a time, numbered with your next_key";
    case v1::ERROR_CODE_KEY_IGNORED:
      return "this game ignores that key; ignored_keys in its manifest decides which";
    case v1::ERROR_CODE_MATCH_OVER: return "the match is over";
    case v1::ERROR_CODE_MATCH_NOT_OVER: return "the match is not over yet";
    case v1::ERROR_CODE_STARTED: return "your opponent came just then, so the match goes on";
    case v1::ERROR_CODE_TOO_MANY_CONNECTIONS:
      return "the server is at its limit of connections; try again later, or its operator can "
             "raise --max-connections";
    case v1::ERROR_CODE_TOO_MANY_CONNECTIONS_FROM_ADDRESS:
      return "your address is at its limit of connections; close some, or the server's operator "
             "can raise --max-connections-per-address";
    case v1::ERROR_CODE_TOO_MANY_MATCHES:
      return "the server is at its limit of matches; try again later, or its operator can raise "
             "--max-matches";
    case v1::ERROR_CODE_TOO_MANY_MATCHES_FROM_ADDRESS:
      return "your address is at its limit of live matches; finish some, or the server's operator "
             "can raise --max-matches-per-address";
    case v1::ERROR_CODE_TOO_MANY_SPECTATORS:
      return "the match is at its limit of spectators, in all or from your address; try again "
             "later, or the server's operator can raise --max-spectators";
    case v1::ERROR_CODE_TOO_MANY_CHANNELS:
      return "this connection is at its limit of channels; leave one, or the server's operator can "
             "raise --max-channels";
    case v1::ERROR_CODE_TOO_MANY_FRAMES:
      return "this connection sent too many frames in a second; slow down, or the server's "
             "operator can raise --max-frames-per-second";
    case v1::ERROR_CODE_TOO_MANY_GUESSES:
      return "too many wrong invites came from your address; wait a moment, or the server's "
             "operator can raise --max-wrong-invites";
    case v1::ERROR_CODE_OVER_BUDGET:
      return "your address's matches hold all the memory that they may; leave some, or the "
             "server's operator can raise --max-mib-per-address";
    case v1::ERROR_CODE_NO_UPLOADS:
      return "this server takes no uploads; its operator can allow them with --uploads";
    case v1::ERROR_CODE_TOO_MANY_UPLOADS:
      return "your address has uploaded all that it may for now; try again later, or the server's "
             "operator can raise --max-upload-mib-per-address";
    case v1::ERROR_CODE_UNKNOWN_CODE:
      return "that code is unknown, used or more than ten minutes old; make a new one";
    case v1::ERROR_CODE_NOT_ORGANISER:
      return "only the event's organiser can do that; 'ttt me --link' carries them to another "
             "device";
    case v1::ERROR_CODE_EVENT_CLOSED: return "the event is over";
    case v1::ERROR_CODE_BANNED: return "the server's operator has banned your address";
    case v1::ERROR_CODE_MATCH_DAMAGED:
      return "this match is damaged in the server's storage, so it has been set aside; nobody has "
             "lost it, and you can start another";
    default: return "the request was refused";
  }
}

Refusal needs_upgrade(std::string_view what) {
  return {
      v1::ERROR_CODE_NEEDS_UPGRADE,
      std::string(what) +
          " needs every node of this cluster to be upgraded, and one still runs an older version"};
}

Refusal bad_request(std::string why) {
  return {v1::ERROR_CODE_BAD_REQUEST, std::move(why)};
}

Refusal unknown_request() {
  return bad_request("this server does not know that request");
}

Refusal unknown(Id id) {
  return {v1::ERROR_CODE_UNKNOWN_MATCH,
          is_event(id)
              ? "there is no such event on this server; 'ttt event list' shows the public ones"
              : ""};
}

Refusal misdirected(const v1::ClientFrame& frame) {
  if (frame.body_case() == v1::ClientFrame::BODY_NOT_SET) return unknown_request();
  return {.code = v1::ERROR_CODE_UNKNOWN_CHANNEL, .key_number = frame.key().number()};
}

std::string error_frame(const Refusal& refusal, v1::Scope scope) {
  v1::ServerFrame frame;
  v1::Error& error = *frame.mutable_error();
  error.set_code(refusal.code);
  error.set_message(refusal.message.empty() ? std::string(usual_sentence(refusal.code))
                                            : refusal.message);
  error.set_scope(scope);
  error.set_retry(refusal.is_passing || is_passing(refusal.code));
  error.set_key_number(refusal.key_number);
  if (refusal.match != MatchId::kNone) error.set_match(to_string(refusal.match));
  return frame.SerializeAsString();
}

}  // namespace ttt::server
