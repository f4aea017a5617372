#include "gateway/session.hpp"

#include <fmt/format.h>

#include "gateway/gateway.hpp"
#include "gateway/openings.hpp"
#include "model/assert.hpp"
#include "model/rulings.hpp"
#include "ttt/names.hpp"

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
      quota_(gateway.quotas().open(peer)),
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
  charge(price::kWrite + price::of(bytes, price::kByteWritten));
  output_.erase(0, bytes);
  if (output_.empty()) output_.shrink_to_fit();
  carry_on();
}

void Session::closed() {
  const bool was_closing = std::exchange(phase_, Phase::kGone) != Phase::kOpen;
  unlink();
  if (quota_) quota_->answered(questions_);
  if (!was_closing) remove_channels();
  if (channels_.empty()) gateway_.forget(*this);
}

void Session::charge(Cost cost) {
  if (quota_) quota_->charge(cost);
}

void Session::count_spectators(int more) {
  spectators_ += more;
  context().counters.spectators += more;
}

void Session::serve() {
  carry_on();
  if (!is_waiting()) transport_.resume();
}

void Session::carry_on() {
  while (!is_closing() && speaker_ != Speaker::kNode && !is_full() && !is_waiting()) {
    if (const auto frame = reader_.next()) {
      take_frame(*frame);
    } else if (reader_.is_overlong()) {
      close({v1::ERROR_CODE_FRAME_TOO_LARGE});
    } else if (!behind_.empty() && output_.size() + reserved_bytes_ < max_queued_bytes_ / 2) {
      if (must_wait()) return;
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
  if (speaker_ == Speaker::kClient && must_wait()) return reader_.put_back(bytes);
  if (!parse_frame(bytes, frame)) return close({v1::ERROR_CODE_MALFORMED_FRAME});
  charge(price::kFrame);
  const RequestKind kind = kind_of(frame);
  Channel* channel = gateway_.find_channel(id_, frame.channel());
  const bool is_misdirected =
      kind.needs_open_channel() && (channel == nullptr || !channel->is_open());
  if (quota_ && speaker_ == Speaker::kClient && kind.room == Room::kForAnswer && !is_misdirected) {
    if (quota_->must_wait_to_ask(*this)) return reader_.put_back(bytes);
    ++questions_;
  }
  charge(kind.price);
  if (!is_within_rate()) return close({v1::ERROR_CODE_TOO_MANY_FRAMES}, number_of(frame));
  if (speaker_ == Speaker::kUnknown) return greet(frame);
  if (is_misdirected) return refuse(frame, v1::SCOPE_REQUEST, misdirected(frame));

  Outbox& outbox = context().outbox;
  switch (kind.route) {
    case Route::kGreeting: return greet(frame);
    case Route::kPing: return send_pong(frame.channel(), number_of(frame));
    case Route::kUploadPiece: return take_piece(frame.upload());
    case Route::kOpening: return open_channel(frame);
    case Route::kLobby: return outbox.to_lobby(on_no_channel(frame, kind, bytes));
    case Route::kPeople: return outbox.to_first_shard(ForPeople{on_no_channel(frame, kind, bytes)});
    case Route::kEvents: return outbox.to_first_shard(ForEvents{on_no_channel(frame, kind, bytes)});
    case Route::kMove:
    case Route::kInspection: return channel->ask(frame, kind, bytes);
    case Route::kQuestion:
      if (needs_upload(frame.organise()))
        return enter_upload(channel->request_for(frame, kind, bytes));
      return channel->ask(frame, kind, bytes);
    case Route::kLeave:
      if (channel != nullptr) remove(*channel);
  }
}

void Session::send_pong(std::uint32_t channel, RequestNumber request) {
  v1::ServerFrame reply;
  reply.mutable_pong();
  send(channel, reply.SerializeAsString(), request);
}

Request Session::on_no_channel(const v1::ClientFrame& frame, const RequestKind& kind,
                               std::string_view bytes) {
  const ReplyTo reply_to{.session = id_,
                         .channel = frame.channel(),
                         .shard = context().shard,
                         .payer = payer_of(peer_)};
  return {expect_answer(reply_to, number_of(frame), kind.room), std::string(bytes)};
}

bool Session::is_within_rate() {
  if (peer_.is_exempt) return true;
  const Rate rate(context().limits.frames_per_second, std::chrono::seconds(1));
  if (!frames_.has_room(context().now, rate)) return false;
  frames_.pour(context().now, rate.each);
  return true;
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
  if (!hello.node() && is_banned()) return turn_away({v1::ERROR_CODE_BANNED});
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
  welcome.set_revision(kProtocolRevision);
  if (!settings.release.empty()) welcome.set_release(settings.release);
  if (settings.takes_uploads) welcome.set_max_upload_bytes(settings.limits.upload_bytes);
  send(0, reply.SerializeAsString(), number_of(frame));
}

void Session::take_piece(const v1::Upload& upload) {
  if (!context().settings.takes_uploads) return;
  if (!upload_ || upload.first()) upload_ = std::make_unique<UploadBuffer>();
  upload_->add(upload, context().limits);
}

void Session::open_channel(const v1::ClientFrame& frame) {
  if (over_limit_ && !frame.has_resume()) return close({*over_limit_}, number_of(frame));
  if (Channel* old = gateway_.find_channel(id_, frame.channel())) remove(*old);

  std::optional<Refusal> objection = objection_to_opening(frame, context().limits);
  const bool has_upload = needs_upload(frame.host());
  if (has_upload && !objection) objection = objection_to_upload();
  if (!peer_.is_exempt && channel_count_ >= context().limits.channels) {
    objection = {v1::ERROR_CODE_TOO_MANY_CHANNELS};
  }
  if (objection) return refuse(frame, v1::SCOPE_CHANNEL, *objection);
  Channel& channel = gateway_.add_channel(*this, frame.channel(), attempt_);
  channels_.push_back(channel);
  ++channel_count_;
  if (!has_upload) return channel.open(frame, peer_);
  channel.open(frame, peer_, take_upload());
}

// An upload that is refused is used up, like one that is accepted.
std::optional<Refusal> Session::objection_to_upload() {
  if (!context().settings.takes_uploads) return Refusal{v1::ERROR_CODE_NO_UPLOADS};
  std::optional<Refusal> objection = upload_ ? upload_->objection() : std::nullopt;
  if (objection) upload_.reset();
  return objection;
}

std::vector<SourceFile> Session::take_upload() {
  const std::unique_ptr<UploadBuffer> upload = std::move(upload_);
  charge(price::kUpload + price::of(upload ? upload->bytes() : 0, price::kByteAssembled));
  return upload ? upload->take_files() : std::vector<SourceFile>();
}

void Session::enter_upload(Request request) {
  Outbox& outbox = context().outbox;
  if (const auto objection = objection_to_upload())
    return outbox.refuse_request(request.reply_to, *objection);
  outbox.to_assembler({Entering{std::move(request)}, take_upload()});
}

void Session::remove(Channel& channel) {
  --channel_count_;
  channel.leave();
  gateway_.forget(channel);
}

bool Session::remove_some_channels(std::uint32_t most) {
  for (; most > 0 && !channels_.empty(); --most) remove(channels_.front());
  return channels_.empty();
}

// Removing a channel is work for its match and the lobby, so only a few go at once.
void Session::remove_channels() {
  constexpr std::uint32_t kMostAtOnce = 4;
  if (!remove_some_channels(kMostAtOnce)) gateway_.empty_later(*this);
}

ReplyTo Session::expect_answer(ReplyTo reply_to, RequestNumber request, Room room) {
  TTT_ASSERT(!is_full(), "a connection with a full queue asks for nothing");
  reserved_bytes_ += static_cast<std::uint32_t>(room);
  reply_to.room = room;
  reply_to.request = request;
  return reply_to;
}

void Session::answered(const ReplyTo& reply_to) {
  const auto bytes = static_cast<std::uint32_t>(reply_to.room);
  TTT_ASSERT(bytes <= reserved_bytes_, "room in a queue is handed back once");
  if (is_full() && bytes > 0) {
    transport_.wake();
    progress_at_ = context().now;  // It was the server that kept it waiting.
  }
  reserved_bytes_ -= bytes;
  if (quota_ && reply_to.room == Room::kForAnswer) {
    --questions_;
    quota_->answered(1);
  }
}

void Session::send(std::uint32_t channel, std::string_view body, RequestNumber request) {
  charge(price::kDelivery);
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

bool Session::is_banned() const {
  const ItemTable& shared = *context().shared;
  return shared.size() > 0 &&
         server::is_banned(shared, peer_.network, context().settings.unix_microseconds());
}

void Session::check_ban() {
  if (speaker_ == Speaker::kClient && is_banned()) close({v1::ERROR_CODE_BANNED});
}

void Session::check_deadlines() {
  const auto quiet_for = context().now - progress_at_;
  const bool is_handshake_late = context().now - opened_at_ >= context().limits.handshake_time;
  if (is_closing()) {
    if (phase_ != Phase::kGone && quiet_for >= kClosingTime) kill();
  } else if (is_waiting()) {
    // It is not read from, so neither end would hear the other's heartbeats.
    if (speaker_ == Speaker::kUnknown) opened_at_ = context().now;
    if (quiet_for < context().limits.heartbeat) return;
    progress_at_ = context().now;
    if (speaker_ == Speaker::kClient && output_.empty()) send_pong(0, std::nullopt);
  } else if (speaker_ == Speaker::kUnknown) {
    if (is_handshake_late) close({v1::ERROR_CODE_TIMED_OUT, "no Hello came in time"});
  } else if (over_limit_ && channels_.empty() && is_handshake_late) {
    close({*over_limit_});
  } else if (quiet_for >= context().limits.longest_silence()) {
    close({v1::ERROR_CODE_TIMED_OUT, "the connection made no progress for a heartbeat deadline"});
  }
}

}  // namespace ttt::server
