// From messages to a client's frames.
#include "match/gateway.hpp"
#include "match/prefetch.hpp"

namespace ttt::server {
namespace {

void mark_answered(Channel& channel) {
  channel.unanswered_key = 0;
  channel.has_unanswered_resign = false;
  channel.has_unanswered_rematch = false;
}

}  // namespace

// Hands back the room held for an answer, and calls `deliver(session, channel)` if the session is
// still there. The channel is null if it has been left or opened anew, or if none was meant.
void Gateway::answer(const Caller& caller, const auto& deliver) {
  const auto found = sessions_.find(caller.session);
  if (found == sessions_.end() || found->second->is_closing()) return;
  Session& session = *found->second;
  if (session.is_full() && caller.reserved_bytes > 0) {
    session.link_.wake();
    session.progress_at_ = context_.now;  // It was the server that kept it waiting.
  }
  session.reserved_bytes_ -= caller.reserved_bytes;
  Channel* channel = find_channel(caller.session, caller.channel);
  deliver(session, channel != nullptr && channel->caller == caller ? channel : nullptr);
  carry_on(session);
}

void Gateway::handle(const Attached& attached) {
  bool is_wanted = false;
  answer(attached.caller, [&](Session& session, Channel* channel) {
    // In a cluster every node is asked for a match to follow, and several may have one.
    if (channel == nullptr || channel->is_open()) return;
    if (channel->phase == Channel::Phase::kFollowing) unfollow(*channel);
    is_wanted = true;
    channel->via = attached.via;
    channel->match = attached.match;
    channel->is_spectator = attached.is_spectator;
    channel->offset = attached.piece.offset;
    viewers_[attached.match].push_back(*channel);
    if (attached.is_spectator) ++context_.tally.spectators;
    session.send(channel->caller.channel, attached.opened);
    show(*channel, attached.piece);
  });
  if (!is_wanted) {
    to_match(attached.match, attached.via, Detach{attached.caller, attached.is_spectator});
  }
}

// The first and last viewers are most often the players.
void Gateway::prefetch(MatchId match) const {
  constexpr std::size_t kLinkBytes = 128;  // About what waking one reads.
  const auto viewers = viewers_.find(match);
  if (viewers == viewers_.end()) return;
  for (const Channel* channel : {&viewers->second.front(), &viewers->second.back()}) {
    server::prefetch(channel->session, sizeof(Session));
    server::prefetch(&channel->session->link_, kLinkBytes);
  }
}

void Gateway::handle(const Broadcast& broadcast) {
  const auto viewers = viewers_.find(broadcast.match);
  if (viewers == viewers_.end()) return;
  for (Channel& channel : viewers->second) {
    // A finished match may be in memory on several nodes.
    if (channel.via != broadcast.via) continue;
    mark_answered(channel);
    if (channel.phase == Channel::Phase::kLive) show(channel, broadcast.piece);
  }
}

void Gateway::handle(const Fetched& fetched) {
  answer(fetched.caller, [&](Session& /*session*/, Channel* channel) {
    if (channel != nullptr) show(*channel, fetched.piece);
  });
}

void Gateway::handle(const Repeated& repeated) {
  answer(repeated.caller, [&](Session& /*session*/, Channel* channel) {
    if (channel == nullptr) return;
    mark_answered(*channel);
    // Catching up ends with the state, which is the answer.
    if (channel->phase == Channel::Phase::kLive) fall_behind(*channel);
  });
}

void Gateway::handle(const Answer& reply) {
  answer(reply.caller, [&](Session& session, Channel* channel) {
    if (channel != nullptr || reply.caller.opening == 0) {
      session.send(reply.caller.channel, reply.body);
    }
  });
}

void Gateway::handle(const Refused& refused) {
  answer(refused.caller, [&](Session& session, Channel* channel) {
    if (channel == nullptr && refused.caller.opening != 0) return;
    if (refused.scope == v1::SCOPE_CONNECTION) return close(session, refused.refusal);
    refuse(session, refused.caller.channel, refused.scope, refused.refusal);
    if (channel == nullptr) return;
    mark_answered(*channel);
    if (refused.scope == v1::SCOPE_CHANNEL) remove_channel(*channel);
  });
}

void Gateway::show(Channel& channel, const Piece& piece) {
  Session& session = *channel.session;
  if (session.is_full()) return fall_behind(channel);
  session.send(channel.caller.channel, piece.body);
  channel.offset = piece.offset + piece.size;
  channel.phase = Channel::Phase::kLive;
  if (!piece.is_latest) fall_behind(channel);
}

void Gateway::fall_behind(Channel& channel) {
  channel.phase = Channel::Phase::kBehind;
  channel.session->behind_.push_back(channel);
}

}  // namespace ttt::server
