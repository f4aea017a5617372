// From a client's frames to messages. Nothing that a client sent goes further unchecked.
#include <algorithm>

#include <fmt/format.h>

#include "lc2/text.hpp"
#include "match/gateway.hpp"
#include "match/match_list.hpp"

namespace ttt::server {
namespace {

using Frame = v1::ClientFrame;

// At least the largest answer to each. An opening's first piece is sent only if there is room.
constexpr std::uint16_t kOpeningReservation = 512;
constexpr std::uint16_t kListReservation = 60'000;
constexpr std::uint16_t kStepsReservation = 24'000;
constexpr std::uint16_t kTraceReservation = 28'000;

constexpr std::uint32_t kLongestClockMs = 24 * 60 * 60 * 1000;

Refusal bad_request(std::string why) {
  return {v1::ERROR_CODE_BAD_REQUEST, std::move(why)};
}

template <typename Request>
std::optional<Refusal> objection_to(const Request& request, const Limits& limits) {
  if constexpr (requires { request.token(); }) {
    if (request.token().size() < 16 || request.token().size() > 64) {
      return bad_request("a token is 16 to 64 random bytes");
    }
  }
  if constexpr (requires { request.name(); }) {
    if (lc2::count_characters(request.name()) > limits.name_length) {
      return Refusal{v1::ERROR_CODE_NAME_TOO_LONG,
                     fmt::format("a name may have at most {} characters; choose a shorter one",
                                 limits.name_length)};
    }
  }
  if constexpr (requires { request.clock(); }) {
    if (std::max(request.clock().initial_ms(), request.clock().increment_ms()) > kLongestClockMs) {
      return bad_request("a clock may have at most a day");
    }
  }
  if constexpr (requires { request.invite(); }) {
    if (parse_match_id(request.invite())) {
      return Refusal{v1::ERROR_CODE_UNKNOWN_INVITE,
                     "that is a match's ID, not an invite; 'ttt watch' takes it"};
    }
  }
  if constexpr (requires { request.match(); }) {
    if (!request.match().empty() && !parse_match_id(request.match())) {
      return Refusal{v1::ERROR_CODE_UNKNOWN_MATCH,
                     parse_invite(request.match())
                         ? "that is an invite, not a match's ID; 'ttt join' takes it"
                         : ""};
    }
  }
  return std::nullopt;
}

std::optional<Refusal> objection_to_opening(const Frame& frame, const Limits& limits) {
  if (frame.channel() == 0) return bad_request("a channel's number is 1 or more");
  switch (frame.body_case()) {
    case Frame::kPlay: return objection_to(frame.play(), limits);
    case Frame::kHost: return objection_to(frame.host(), limits);
    case Frame::kJoin: return objection_to(frame.join(), limits);
    case Frame::kResume: return objection_to(frame.resume(), limits);
    default: return objection_to(frame.watch(), limits);
  }
}

template <typename Request>
SeatRequest seat_request(SeatRequest::Kind kind, const Request& request, Caller caller, Peer peer) {
  SeatRequest result{
      kind, caller, peer, {lc2::printable(request.name()), digest_of(request.token())}};
  if constexpr (requires { request.invite(); }) {
    result.invite = parse_invite(request.invite()).value_or(Invite::kNone);
  } else {
    result.game = request.game().empty() ? kDefaultGame : request.game();
    if (request.clock().initial_ms() > 0) {
      result.clock = {request.clock().initial_ms(), request.clock().increment_ms()};
    }
  }
  if constexpr (requires { request.unlisted(); }) result.is_listed = !request.unlisted();
  return result;
}

}  // namespace

void Gateway::take_frame(Session& session, std::string_view bytes) {
  if (!is_within_rate(session)) return close(session, {v1::ERROR_CODE_TOO_MANY_FRAMES});
  if (!parse_frame(bytes, frame_)) return close(session, {v1::ERROR_CODE_MALFORMED_FRAME});
  if (session.phase_ == Session::Phase::kGreeting) return greet(session, frame_);

  switch (frame_.body_case()) {
    case Frame::kHello: return greet(session, frame_);
    case Frame::kPing: {
      v1::ServerFrame reply;
      reply.mutable_pong();
      return session.send(frame_.channel(), reply.SerializeAsString());
    }
    case Frame::kList:
    case Frame::kListGames: return take_list(session, frame_);
    case Frame::kPlay:
    case Frame::kHost:
    case Frame::kJoin:
    case Frame::kResume:
    case Frame::kWatch: return take_opening(session, frame_);
    case Frame::kKey:
    case Frame::kResign:
    case Frame::kRematch:
    case Frame::kListSteps:
    case Frame::kInspect:
    case Frame::kLeave: return take_on_channel(session, frame_);
    case Frame::BODY_NOT_SET:
      return refuse(session, frame_.channel(), v1::SCOPE_REQUEST,
                    bad_request("this server does not know that request"));
  }
}

bool Gateway::is_within_rate(Session& session) const {
  if (session.peer_.is_exempt) return true;
  if (context_.now >= session.second_ends_at_) {
    session.second_ends_at_ = context_.now + std::chrono::seconds(1);
    session.frames_this_second_ = 0;
  }
  return ++session.frames_this_second_ <= context_.limits.frames_per_second;
}

void Gateway::greet(Session& session, const Frame& frame) {
  if (!frame.has_hello()) return close(session, bad_request("the first frame must be a Hello"));
  if (frame.hello().version() != kProtocolVersion) {
    return close(
        session,
        {v1::ERROR_CODE_UNSUPPORTED_VERSION,
         fmt::format(
             "this server speaks version {} of the protocol, not {}; use a client that matches",
             kProtocolVersion, frame.hello().version())});
  }
  if (shut_because_) return close(session, *shut_because_);
  if (frame.hello().node()) {
    const bool is_welcome =
        context_.settings.is_cluster && session.phase_ == Session::Phase::kGreeting;
    return is_welcome ? begin_pipe(session, NodeId::kNone)
                      : close(session, bad_request("this server is not a node of a cluster"));
  }
  if (session.over_limit_ && !frame.hello().resuming()) {
    return close(session, {*session.over_limit_});
  }

  session.phase_ = Session::Phase::kOpen;
  session.attempt_ = {frame.hello().client(), frame.hello().attempt()};
  v1::ServerFrame reply;
  v1::Welcome& welcome = *reply.mutable_welcome();
  welcome.set_version(kProtocolVersion);
  welcome.set_heartbeat_ms(static_cast<std::uint32_t>(context_.limits.heartbeat.count()));
  welcome.set_deadline_ms(static_cast<std::uint32_t>(context_.limits.heartbeat_deadline().count()));
  welcome.set_page_url(context_.settings.page.url);
  welcome.set_page_port(context_.settings.page.port);
  session.send(0, reply.SerializeAsString());
}

void Gateway::take_list(Session& session, const Frame& frame) {
  const Caller caller{.session = session.id_, .channel = frame.channel(), .shard = context_.shard};
  if (frame.has_list_games()) {
    return context_.outbox.to_lobby(
        GamesQuery{reserve(session, caller, kListReservation), frame.list_games().page_token()});
  }
  const v1::List& list = frame.list();
  const std::optional<Serial> before = parse_page_token(list.page_token());
  if (!before) {
    return refuse(session, frame.channel(), v1::SCOPE_REQUEST,
                  bad_request("that page token did not come from a list"));
  }

  const std::uint32_t size =
      list.page_size() == 0 ? kMostMatchesListed : std::min(list.page_size(), kMostMatchesListed);
  context_.outbox.to_lobby(
      ListQuery{reserve(session, caller, kListReservation), list.finished(), *before, size});
}

void Gateway::take_opening(Session& session, const Frame& frame) {
  if (session.over_limit_ && !frame.has_resume()) return close(session, {*session.over_limit_});
  if (Channel* old = find_channel(session.id_, frame.channel())) remove_channel(*old);

  std::optional<Refusal> objection = objection_to_opening(frame, context_.limits);
  if (!session.peer_.is_exempt && session.channel_count_ >= context_.limits.channels) {
    objection = {v1::ERROR_CODE_TOO_MANY_CHANNELS};
  }
  if (objection) return refuse(session, frame.channel(), v1::SCOPE_CHANNEL, *objection);
  Opening opening = opening_for(add_channel(session, frame.channel()), frame);
  context_.settings.is_cluster ? context_.outbox.to_relay(std::move(opening))
                               : context_.outbox.open_here(std::move(opening));
}

Opening Gateway::opening_for(Channel& channel, const Frame& frame) {
  using enum SeatRequest::Kind;
  if (frame.has_watch() && frame.watch().match().empty()) {
    channel.phase = Channel::Phase::kFollowing;
    return Follow{channel.caller};  // It may wait for ever, so it holds no room.
  }
  const Caller caller = reserve(*channel.session, channel.caller, kOpeningReservation);
  const Peer peer = channel.session->peer_;
  if (frame.has_play()) return seat_request(kPlay, frame.play(), caller, peer);
  if (frame.has_host()) return seat_request(kHost, frame.host(), caller, peer);
  if (frame.has_join()) return seat_request(kJoin, frame.join(), caller, peer);
  if (frame.has_watch()) {
    return Visit{*parse_match_id(frame.watch().match()),
                 {caller, std::nullopt, frame.watch().offset()}};
  }
  const v1::Resume& resume = frame.resume();
  const TokenDigest token = digest_of(resume.token());
  if (resume.match().empty()) return FindSeat{caller, token, resume.offset()};
  return Visit{*parse_match_id(resume.match()), {caller, token, resume.offset()}};
}

void Gateway::take_on_channel(Session& session, const Frame& frame) {
  const auto refuse_request = [&](v1::ErrorCode code) {
    refuse(session, frame.channel(), v1::SCOPE_REQUEST,
           {.code = code, .key_number = frame.key().number()});
  };
  Channel* channel = find_channel(session.id_, frame.channel());
  if (frame.has_leave()) {
    if (channel != nullptr) remove_channel(*channel);
  } else if (channel == nullptr || !channel->is_open()) {
    refuse_request(v1::ERROR_CODE_UNKNOWN_CHANNEL);
  } else if (frame.has_list_steps()) {
    to_match(channel->match, channel->via,
             FetchSteps{reserve(session, channel->caller, kStepsReservation),
                        frame.list_steps().first()});
  } else if (frame.has_inspect()) {
    to_match(channel->match, channel->via,
             Inspect{reserve(session, channel->caller, kTraceReservation), frame.inspect().step(),
                     frame.inspect().first()});
  } else if (channel->is_spectator) {
    refuse_request(v1::ERROR_CODE_NOT_SEATED);
  } else if (frame.has_key()) {
    take_key(*channel, frame.key());
  } else if (frame.has_resign() && !std::exchange(channel->has_unanswered_resign, true)) {
    to_match(channel->match, channel->via, Resign{channel->caller});
  } else if (frame.has_rematch() && !std::exchange(channel->has_unanswered_rematch, true)) {
    to_match(channel->match, channel->via, OfferRematch{channel->caller});
  }
}

void Gateway::take_key(Channel& channel, const v1::Key& key) {
  const auto refuse_key = [&](Refusal refusal) {
    refusal.key_number = key.number();
    refuse(*channel.session, channel.caller.channel, v1::SCOPE_REQUEST, refusal);
  };
  if (key.key() > 0xFF) return refuse_key(bad_request("a key is one byte, 0 to 255"));
  if (key.number() == 0 || (channel.unanswered_key != 0 && key.number() > channel.unanswered_key)) {
    return refuse_key({v1::ERROR_CODE_KEY_OUT_OF_ORDER});
  }
  if (channel.unanswered_key != 0) return;  // A repeat, which the coming answer covers.
  channel.unanswered_key = key.number();
  to_match(channel.match, channel.via,
           Press{channel.caller, key.number(), static_cast<char>(key.key()),
                 context_.settings.stopwatch()});
}

}  // namespace ttt::server
