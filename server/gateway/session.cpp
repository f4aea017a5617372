#include "gateway/session.hpp"

#include <fmt/format.h>

#include "gateway/gateway.hpp"
#include "gateway/openings.hpp"
#include "model/assert.hpp"

namespace ttt::server {
namespace {

// Long enough for a reason to reach a client that is still sending.
constexpr Duration kClosingTime = std::chrono::seconds(2);

}  // namespace

Session::Session(Gateway& gateway, Transport& transport, std::uint32_t id, Peer peer,
                 std::optional<v1::ErrorCode> over_limit)
    : Endpoint(transport, gateway.context().limits.queued_bytes),
      id_(id),
      gateway_(gateway),
      peer_(peer),
      opened_at_(context().now),
      progress_at_(context().now),
      over_limit_(over_limit) {}

Context& Session::context() const {
  return gateway_.context();
}

Endpoint& Session::received(std::string_view bytes) {
  if (is_closing()) return *this;
  progress_at_ = context().now;
  reader_.feed(bytes);
  carry_on();
  return speaker_ == Speaker::kNode ? gateway_.hand_over(*this) : *this;
}

void Session::sent(std::size_t bytes) {
  TTT_ASSERT(bytes <= output_.size(), "no more is sent than was queued");
  // While it is not read from, its heartbeats cannot be heard; that it reads is the sign of life.
  if (is_full() && !is_closing()) progress_at_ = context().now;
  output_.erase(0, bytes);
  if (output_.empty()) output_.shrink_to_fit();
  carry_on();
}

void Session::closed() {
  remove_channels();
  gateway_.forget(*this);
}

void Session::carry_on() {
  while (!is_closing() && speaker_ != Speaker::kNode && !is_full()) {
    if (const auto frame = reader_.next()) {
      take_frame(*frame);
    } else if (reader_.is_overlong()) {
      close({v1::ERROR_CODE_FRAME_TOO_LARGE});
    } else if (!behind_.empty() && output_.size() + reserved_bytes_ < max_queued_bytes_ / 2) {
      // History takes only half the queue, so that the connection is still read meanwhile.
      Channel& channel = behind_.front();
      behind_.pop_front();
      channel.fetch_missed();
    } else {
      return;
    }
  }
}

void Session::take_frame(std::string_view bytes) {
  v1::ClientFrame& frame = context().request_frame;
  if (!parse_frame(bytes, frame)) return close({v1::ERROR_CODE_MALFORMED_FRAME});
  if (!is_within_rate()) return close({v1::ERROR_CODE_TOO_MANY_FRAMES}, number_of(frame));
  if (speaker_ == Speaker::kUnknown) return greet(frame);

  switch (frame.body_case()) {
    case v1::ClientFrame::kHello: return greet(frame);
    case v1::ClientFrame::kPing: {
      v1::ServerFrame reply;
      reply.mutable_pong();
      return send(frame.channel(), reply.SerializeAsString(), number_of(frame));
    }
    case v1::ClientFrame::kPlay:
    case v1::ClientFrame::kHost:
    case v1::ClientFrame::kJoin:
    case v1::ClientFrame::kResume:
    case v1::ClientFrame::kWatch: return open_channel(frame);
    case v1::ClientFrame::kLeave:
      if (Channel* channel = gateway_.find_channel(id_, frame.channel())) remove(*channel);
      return;
    default: return route(frame, bytes);
  }
}

// Channel 0 is the lobby's. The first two lists may be asked for on any channel.
void Session::route(const v1::ClientFrame& frame, std::string_view bytes) {
  if (frame.channel() == 0 || frame.has_list() || frame.has_list_games()) {
    const ReplyTo reply_to{.session = id_, .channel = frame.channel(), .shard = context().shard};
    return context().outbox.to_lobby(Request{
        expect_answer(reply_to, number_of(frame), kLargestAnswerBytes), std::string(bytes)});
  }
  Channel* channel = gateway_.find_channel(id_, frame.channel());
  if (channel != nullptr && channel->is_open()) return channel->ask(frame, bytes);
  refuse(frame, v1::SCOPE_REQUEST, misdirected(frame));
}

bool Session::is_within_rate() {
  if (peer_.is_exempt) return true;
  if (context().now >= second_ends_at_) {
    second_ends_at_ = context().now + std::chrono::seconds(1);
    frames_this_second_ = 0;
  }
  return ++frames_this_second_ <= context().limits.frames_per_second;
}

void Session::greet(const v1::ClientFrame& frame) {
  const Settings& settings = context().settings;
  const v1::Hello& hello = frame.hello();
  const auto turn_away = [&](const Refusal& why) { close(why, number_of(frame)); };
  if (!frame.has_hello()) {
    return turn_away({v1::ERROR_CODE_BAD_REQUEST, "the first frame must be a Hello"});
  }
  if (hello.version() != kProtocolVersion) {
    return turn_away(
        {v1::ERROR_CODE_UNSUPPORTED_VERSION,
         fmt::format(
             "this server speaks version {} of the protocol, not {}; use a client that matches",
             kProtocolVersion, hello.version())});
  }
  if (gateway_.why_shut()) return turn_away(*gateway_.why_shut());
  if (hello.node() && (!settings.is_cluster || speaker_ != Speaker::kUnknown)) {
    return turn_away({v1::ERROR_CODE_BAD_REQUEST, "this server is not a node of a cluster"});
  }
  if (over_limit_ && !hello.node() && !hello.resuming()) return turn_away({*over_limit_});
  speaker_ = hello.node() ? Speaker::kNode : Speaker::kClient;
  if (hello.node()) return;

  attempt_ = {hello.client(), hello.attempt()};
  v1::ServerFrame reply;
  v1::Welcome& welcome = *reply.mutable_welcome();
  welcome.set_version(kProtocolVersion);
  welcome.set_heartbeat_ms(static_cast<std::uint32_t>(settings.limits.heartbeat.count()));
  welcome.set_deadline_ms(static_cast<std::uint32_t>(settings.limits.heartbeat_deadline().count()));
  welcome.set_page_url(settings.page.url);
  welcome.set_page_port(settings.page.port);
  send(0, reply.SerializeAsString(), number_of(frame));
}

void Session::open_channel(const v1::ClientFrame& frame) {
  if (over_limit_ && !frame.has_resume()) return close({*over_limit_}, number_of(frame));
  if (Channel* old = gateway_.find_channel(id_, frame.channel())) remove(*old);

  std::optional<Refusal> objection = objection_to_opening(frame, context().limits);
  if (!peer_.is_exempt && channel_count_ >= context().limits.channels) {
    objection = {v1::ERROR_CODE_TOO_MANY_CHANNELS};
  }
  if (objection) return refuse(frame, v1::SCOPE_CHANNEL, *objection);
  Channel& channel = gateway_.add_channel(*this, frame.channel(), attempt_);
  channels_.push_back(channel);
  ++channel_count_;
  channel.open(frame, peer_);
}

void Session::remove(Channel& channel) {
  --channel_count_;
  channel.leave();
  gateway_.forget(channel);
}

void Session::remove_channels() {
  while (!channels_.empty()) remove(channels_.front());
}

ReplyTo Session::expect_answer(ReplyTo reply_to, RequestNumber request, std::uint16_t bytes) {
  TTT_ASSERT(!is_full(), "a connection with a full queue asks for nothing");
  reserved_bytes_ += bytes;
  reply_to.reserved_bytes = bytes;
  reply_to.request = request;
  return reply_to;
}

void Session::answered(const ReplyTo& reply_to) {
  TTT_ASSERT(reply_to.reserved_bytes <= reserved_bytes_, "room in a queue is handed back once");
  if (is_full() && reply_to.reserved_bytes > 0) {
    transport_.wake();
    progress_at_ = context().now;  // It was the server that kept it waiting.
  }
  reserved_bytes_ -= reply_to.reserved_bytes;
}

void Session::send(std::uint32_t channel, std::string_view body, RequestNumber request) {
  if (!request) return append_frame(queue(), channel, body);
  v1::ServerFrame number;
  number.set_request(*request);
  append_frame(queue(), channel, std::string(body) + number.SerializeAsString());
}

void Session::refuse(const v1::ClientFrame& frame, v1::Scope scope, const Refusal& refusal) {
  refuse({{.channel = frame.channel(), .request = number_of(frame)},
          scope,
          refusal.code,
          error_frame(refusal, scope)});
}

void Session::refuse(const Refused& refused) {
  const bool is_final = refused.scope == v1::SCOPE_CONNECTION;
  ++context().counters.refusals[refused.code];
  send(is_final ? 0 : refused.reply_to.channel, refused.body, refused.reply_to.request);
  if (!is_final) return;
  phase_ = Phase::kClosing;
  progress_at_ = context().now;
  remove_channels();
}

void Session::close(const Refusal& why, RequestNumber request) {
  if (is_closing()) return;
  refuse({{.request = request},
          v1::SCOPE_CONNECTION,
          why.code,
          error_frame(why, v1::SCOPE_CONNECTION)});
}

void Session::check_deadlines() {
  const auto quiet_for = context().now - progress_at_;
  const bool is_handshake_late = context().now - opened_at_ >= context().limits.handshake_time;
  if (is_closing()) {
    if (quiet_for >= kClosingTime) kill();
  } else if (speaker_ == Speaker::kUnknown) {
    if (is_handshake_late) close({v1::ERROR_CODE_TIMED_OUT, "no Hello came in time"});
  } else if (over_limit_ && channels_.empty() && is_handshake_late) {
    close({*over_limit_});
  } else if (quiet_for >= context().limits.heartbeat_deadline()) {
    close({v1::ERROR_CODE_TIMED_OUT, "the connection made no progress for a heartbeat deadline"});
  }
}

}  // namespace ttt::server
