#include "gateway/openings.hpp"

#include "model/checks.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

using Frame = v1::ClientFrame;

std::optional<Refusal> objection_to_invite(const std::string& invite) {
  if (const std::optional<Id> id = parse_id(invite); id && is_event(*id)) {
    return Refusal{v1::ERROR_CODE_UNKNOWN_INVITE,
                   "that is an event's ID, not an invite; 'ttt event join' takes it"};
  }
  if (parse_match_id(invite)) {
    return Refusal{v1::ERROR_CODE_UNKNOWN_INVITE,
                   "that is a match's ID, not an invite; 'ttt watch' takes it"};
  }
  return std::nullopt;
}

template <typename Body>
std::optional<Refusal> objection_to(const Body& request, const Limits& limits) {
  if constexpr (requires { request.token(); }) {
    if (auto objection = objection_to_token(request.token())) return objection;
  }
  if constexpr (requires { request.name(); }) {
    if (auto objection = objection_to_name(request.name(), limits)) return objection;
    if (!request.me().empty()) {
      if (auto objection = objection_to_secret(request.me())) return objection;
    }
  }
  if constexpr (requires { request.clock(); }) {
    if (auto objection = objection_to_clock(request.clock())) return objection;
  }
  if constexpr (requires { request.invite(); }) {
    if (auto objection = objection_to_invite(request.invite())) return objection;
  }
  if constexpr (requires { request.match(); }) {
    if (!request.match().empty() && !parse_id(request.match())) {
      return Refusal{v1::ERROR_CODE_UNKNOWN_MATCH,
                     parse_invite(request.match())
                         ? "that is an invite, not a match's ID; 'ttt join' takes it"
                         : ""};
    }
  }
  return std::nullopt;
}

std::optional<Refusal> objection_to_host(const v1::Host& host, const Limits& limits) {
  const bool is_private =
      host.unlisted() || host.private_() || (is_upload(host.game()) && !host.public_());
  if (host.open() && (is_private || !host.against().empty())) {
    return bad_request(
        "an open seat must be public, and cannot be against a player of the server's");
  }
  if (!host.player().empty() && (host.against().empty() || is_upload(host.player()))) {
    return bad_request("the server runs your seat only with a bundled player, against another");
  }
  if (is_upload(host.game()) && is_upload(host.against())) {
    return bad_request("upload either a game or a player, and not both");
  }
  return objection_to(host, limits);
}

template <typename Body>
SeatRequest seat_request(SeatRequest::Kind kind, const Body& request, const ReplyTo& reply_to,
                         Peer peer) {
  SeatRequest result{.kind = kind,
                     .reply_to = reply_to,
                     .peer = peer,
                     .player = {.name = shown_name(request.name()),
                                .token = digest_of(request.token()),
                                .is_bot = request.bot()}};
  if (!request.me().empty()) result.player.person = digest_of(request.me());
  if constexpr (requires { request.invite(); }) {
    result.invite = parse_invite(request.invite()).value_or(Invite::kNone);
  } else {
    result.game = request.game().empty() ? kDefaultGame : request.game();
    result.clock = time_control_of(request.clock());
  }
  if constexpr (requires { request.unlisted(); })
    result.is_listed = !request.unlisted() && !request.private_();
  if constexpr (requires { request.against(); }) {
    result.is_open = request.open();
    result.against = request.against();
    result.own_program = request.player();
  }
  return result;
}

}  // namespace

std::optional<Refusal> objection_to_opening(const Frame& frame, const Limits& limits) {
  if (frame.channel() == 0) return bad_request("a channel's number is 1 or more");
  switch (frame.body_case()) {
    case Frame::kPlay: return objection_to(frame.play(), limits);
    case Frame::kHost: return objection_to_host(frame.host(), limits);
    case Frame::kJoin: return objection_to(frame.join(), limits);
    case Frame::kResume: return objection_to(frame.resume(), limits);
    default: return frame.watch().by_invite() ? std::nullopt : objection_to(frame.watch(), limits);
  }
}

Opening opening_for(const Frame& frame, const ReplyTo& reply_to, Peer peer) {
  using enum SeatRequest::Kind;
  if (is_following(frame)) return Follow{reply_to};
  if (frame.has_play()) return seat_request(kPlay, frame.play(), reply_to, peer);
  if (frame.has_host()) return seat_request(kHost, frame.host(), reply_to, peer);
  if (frame.has_join()) return seat_request(kJoin, frame.join(), reply_to, peer);
  if (frame.watch().by_invite()) {
    return SeatRequest{.kind = kWatch,
                       .reply_to = reply_to,
                       .peer = peer,
                       .invite = parse_invite(frame.watch().match()).value_or(Invite::kNone)};
  }
  if (frame.has_watch()) {
    return Visit{*parse_id(frame.watch().match()),
                 {reply_to, std::nullopt, frame.watch().offset()}};
  }
  const v1::Resume& resume = frame.resume();
  const TokenDigest token = digest_of(resume.token());
  if (resume.match().empty()) return FindSeat{reply_to, token, resume.offset(), resume.bot()};
  return Visit{*parse_id(resume.match()), {reply_to, token, resume.offset(), resume.bot()}};
}

}  // namespace ttt::server
