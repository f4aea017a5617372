// The life of sessions and channels.
#include "match/gateway.hpp"

#include <algorithm>

#include "match/audience.hpp"

namespace ttt::server {
namespace {

// Long enough for a reason to reach a client that is still sending.
constexpr Duration kClosingTime = std::chrono::seconds(2);

constexpr std::uint16_t kFetchReservation = kHistoryPieceBytes + 1024;

std::uint64_t channel_key(std::uint32_t session, std::uint32_t number) {
  return std::uint64_t{session} << 32 | number;
}

}  // namespace

Session& Gateway::open(Link& link, Peer peer, std::optional<v1::ErrorCode> over_limit) {
  do {
    ++last_session_;
  } while (sessions_.contains(last_session_));
  auto& session = sessions_[last_session_];
  session = std::make_unique<Session>(last_session_, link, peer, context_.limits.queued_bytes,
                                      context_.now);
  session->over_limit_ = over_limit;
  ++context_.tally.connections_accepted;
  return *session;
}

void Gateway::received(Session& session, std::string_view bytes) {
  if (session.is_closing()) return;
  session.progress_at_ = context_.now;
  if (session.phase_ == Session::Phase::kPipe) return read_pipe(session, bytes);
  session.reader_.feed(bytes);
  carry_on(session);
}

void Gateway::sent(Session& session, std::size_t bytes) {
  // While it is not read from, its heartbeats cannot be heard; that it reads is the sign of life.
  if (session.is_full() && !session.is_closing()) session.progress_at_ = context_.now;
  session.output_.erase(0, bytes);
  if (session.output_.empty()) session.output_.shrink_to_fit();
  carry_on(session);
}

void Gateway::closed(Session& session) {
  if (session.phase_ == Session::Phase::kPipe) close_pipe(session);
  while (!session.channels_.empty()) remove_channel(session.channels_.front());
  sessions_.erase(session.id_);
}

std::string Gateway::turn_away(v1::ErrorCode code) {
  ++context_.tally.refusals[code];
  std::string bytes;
  append_frame(bytes, 0, error_frame({code}, v1::SCOPE_CONNECTION));
  return bytes;
}

// Uses whatever room the queue has: for requests first, and then for catching up.
void Gateway::carry_on(Session& session) {
  while (session.phase_ < Session::Phase::kPipe && !session.is_full()) {
    if (const auto frame = session.reader_.next()) {
      take_frame(session, *frame);
    } else if (session.reader_.is_overlong()) {
      close(session, {v1::ERROR_CODE_FRAME_TOO_LARGE});
    } else if (!session.behind_.empty() &&
               session.output_.size() + session.reserved_bytes_ < session.max_queued_bytes_ / 2) {
      // History takes only half the queue, so that the connection is still read meanwhile.
      Channel& channel = session.behind_.front();
      session.behind_.pop_front();
      channel.phase = Channel::Phase::kFetching;
      to_match(channel.match, channel.via,
               Fetch{reserve(session, channel.caller, kFetchReservation), channel.offset});
    } else {
      return;
    }
  }
}

void Gateway::tick() {
  if (context_.now < next_sweep_) return;
  const Limits& limits = context_.limits;
  next_sweep_ =
      context_.now + std::min({Duration(1000), limits.heartbeat / 2, limits.handshake_time / 2});
  for (const auto& [id, session] : sessions_) check_deadlines(*session);
}

void Gateway::check_deadlines(Session& session) {
  const auto quiet_for = context_.now - session.progress_at_;
  const bool is_handshake_late =
      context_.now - session.opened_at_ >= context_.limits.handshake_time;
  if (session.is_closing()) {
    if (quiet_for < kClosingTime) return;
    session.phase_ = Session::Phase::kDead;
    session.link_.wake();
  } else if (session.phase_ == Session::Phase::kGreeting) {
    if (is_handshake_late) close(session, {v1::ERROR_CODE_TIMED_OUT, "no Hello came in time"});
  } else if (session.over_limit_ && session.channels_.empty() && is_handshake_late) {
    close(session, {*session.over_limit_});
  } else if (quiet_for >= context_.limits.heartbeat_deadline()) {
    close(session,
          {v1::ERROR_CODE_TIMED_OUT, "the connection made no progress for a heartbeat deadline"});
  }
}

void Gateway::shut(const Refusal& why) {
  shut_because_ = why;
  for (const auto& [id, session] : sessions_) close(*session, why);
}

void Gateway::count(Tally& tally) const {
  tally.connections = sessions_.size();
  tally.channels = channels_.size();
}

void Gateway::refuse(Session& session, std::uint32_t channel, v1::Scope scope,
                     const Refusal& refusal) {
  ++context_.tally.refusals[refusal.code];
  session.send(channel, error_frame(refusal, scope));
}

void Gateway::close(Session& session, const Refusal& refusal) {
  if (session.is_closing()) return;
  if (session.phase_ == Session::Phase::kPipe) return close_pipe(session);
  refuse(session, 0, v1::SCOPE_CONNECTION, refusal);
  session.phase_ = Session::Phase::kClosing;
  session.progress_at_ = context_.now;
  while (!session.channels_.empty()) remove_channel(session.channels_.front());
}

Caller Gateway::reserve(Session& session, Caller caller, std::uint16_t bytes) {
  session.reserved_bytes_ += bytes;
  caller.reserved_bytes = bytes;
  return caller;
}

Channel* Gateway::find_channel(std::uint32_t session, std::uint32_t number) {
  const auto found = channels_.find(channel_key(session, number));
  return found == channels_.end() ? nullptr : found->second.get();
}

Channel& Gateway::add_channel(Session& session, std::uint32_t number) {
  Channel& channel = *(channels_[channel_key(session.id_, number)] = std::make_unique<Channel>());
  channel.session = &session;
  if (++last_opening_ == 0) ++last_opening_;
  channel.caller = {.session = session.id_,
                    .channel = number,
                    .opening = last_opening_,
                    .shard = context_.shard,
                    .attempt = session.attempt_};
  session.channels_.push_back(channel);
  ++session.channel_count_;
  return channel;
}

void Gateway::unfollow(const Channel& channel) {
  const Unfollow message{channel.caller};
  context_.settings.is_cluster ? context_.outbox.to_relay(message)
                               : context_.outbox.to_lobby(message);
}

void Gateway::remove_channel(Channel& channel) {
  if (channel.phase == Channel::Phase::kFollowing) unfollow(channel);
  if (channel.is_open()) {
    to_match(channel.match, channel.via, Detach{channel.caller, channel.is_spectator});
    if (channel.is_spectator) --context_.tally.spectators;
    const auto viewers = viewers_.find(channel.match);
    viewers->second.erase(viewers->second.iterator_to(channel));
    if (viewers->second.empty()) viewers_.erase(viewers);
  }
  --channel.session->channel_count_;
  channels_.erase(channel_key(channel.caller.session, channel.caller.channel));
}

}  // namespace ttt::server
