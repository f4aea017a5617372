#include "gateway/gateway.hpp"

#include <algorithm>

#include "model/prefetch.hpp"

namespace ttt::server {
namespace {

std::uint64_t channel_key(std::uint32_t session, std::uint32_t number) {
  return std::uint64_t{session} << 32 | number;
}

}  // namespace

Endpoint& Gateway::open(Transport& transport, Peer peer, std::optional<v1::ErrorCode> over_limit) {
  do {
    ++last_session_;
  } while (sessions_.contains(last_session_));
  ++context_.counters.connections_accepted;
  return *(sessions_[last_session_] =
               std::make_unique<Session>(*this, transport, last_session_, peer, over_limit));
}

std::string Gateway::turn_away(v1::ErrorCode code) {
  ++context_.counters.refusals[code];
  std::string bytes;
  append_frame(bytes, 0, error_frame({code}, v1::SCOPE_CONNECTION));
  return bytes;
}

// Calls `use(session, channel)` if the session is still there. The channel is null if it has been
// left or opened anew, or if none was meant.
void Gateway::deliver(const ReplyTo& reply_to, const auto& use) {
  const auto found = sessions_.find(reply_to.session);
  if (found == sessions_.end() || found->second->is_closing()) return;
  Session& session = *found->second;
  session.answered(reply_to);
  Channel* channel = find_channel(reply_to.session, reply_to.channel);
  use(session, channel != nullptr && channel->reply_to() == reply_to ? channel : nullptr);
  session.carry_on();
}

void Gateway::handle(const Attached& attached) {
  bool is_wanted = false;
  deliver(attached.reply_to, [&](Session& /*session*/, Channel* channel) {
    // In a cluster every node is asked for a match to follow, and several may have one.
    if (channel == nullptr || channel->is_open()) return;
    is_wanted = true;
    viewers_[attached.id].push_back(*channel);
    channel->attach(attached);
  });
  if (is_wanted) return;
  context_.outbox.from_viewer(
      attached.id, Detach{attached.reply_to.unasked(), attached.is_spectator}, attached.via);
}

void Gateway::handle(const StillLoading& loading) {
  const ReplyTo& asker = loading.reply_to;
  const Channel* channel = find_channel(asker.session, asker.channel);
  if (channel != nullptr && channel->reply_to() == asker) return;
  context_.outbox.from_viewer(loading.match, Withdraw{asker}, loading.via);
}

void Gateway::handle(const Broadcast& broadcast) {
  const auto viewers = viewers_.find(broadcast.id);
  if (viewers == viewers_.end()) return;
  for (Channel& channel : viewers->second) {
    // A finished match may be in memory on several nodes.
    if (channel.via() == broadcast.via) channel.show_live(broadcast.piece);
  }
}

void Gateway::handle(const Fetched& fetched) {
  deliver(fetched.reply_to, [&](Session& /*session*/, Channel* channel) {
    if (channel != nullptr) channel->show(fetched.piece);
  });
}

void Gateway::handle(const Repeated& repeated) {
  deliver(repeated.reply_to, [&](Session& /*session*/, Channel* channel) {
    if (channel != nullptr) channel->show_state_again();
  });
}

void Gateway::handle(const Answer& answer) {
  const ReplyTo& to = answer.reply_to;
  deliver(to, [&](Session& session, Channel* channel) {
    session.charge(price::of(answer.body.size(), price::kByteOfAnswer));
    if (channel != nullptr || to.opening == 0) session.send(to.channel, answer.body, to.request);
  });
}

void Gateway::handle(const Refused& refused) {
  deliver(refused.reply_to, [&](Session& session, Channel* channel) {
    if (channel == nullptr && refused.reply_to.opening != 0) return;
    if (channel != nullptr && channel->passes_over(refused)) return;
    if (channel != nullptr) channel->mark_answered();
    session.refuse(refused);
    if (channel != nullptr && refused.scope == v1::SCOPE_CHANNEL) session.remove(*channel);
  });
}

void Gateway::handle(const LinkLost& lost) {
  for (const auto& [key, channel] : channels_) {
    if (channel->via() == lost.link) {
      context_.outbox.refuse_channel(channel->reply_to(), {v1::ERROR_CODE_MATCH_MOVING});
    }
  }
}

// The channel may have closed while the player was being assembled.
void Gateway::handle(Entering& assembled) {
  const ReplyTo& asker = assembled.request.reply_to;
  const Channel* channel = find_channel(asker.session, asker.channel);
  if (channel == nullptr || channel->reply_to() != asker)
    return context_.outbox.refuse_request(asker, {v1::ERROR_CODE_UNKNOWN_CHANNEL});
  context_.outbox.from_viewer(channel->id(), std::move(assembled.request), channel->via());
}

// The first and last viewers are most often the players.
void Gateway::prefetch(Id id) const {
  constexpr std::size_t kTransportBytes = 128;  // About what waking one reads.
  const auto viewers = viewers_.find(id);
  if (viewers == viewers_.end()) return;
  for (const Channel* channel : {&viewers->second.front(), &viewers->second.back()}) {
    server::prefetch(&channel->session(), sizeof(Session));
    server::prefetch(&channel->session().transport(), kTransportBytes);
  }
}

void Gateway::do_some_chores() {
  constexpr std::uint32_t kMostLeaving = 32;
  quotas_.serve_some();
  if (!leaving_.empty()) let_leave(kMostLeaving);
}

void Gateway::finish_leaving() {
  while (!leaving_.empty()) let_leave(UINT32_MAX);
}

void Gateway::let_leave(std::uint32_t most_channels) {
  Session& session = *sessions_.at(leaving_.front());
  if (!session.remove_some_channels(most_channels)) return;
  leaving_.pop_front();
  if (session.phase() == Endpoint::Phase::kGone) forget(session);
}

void Gateway::enforce_bans() {
  for (const auto& [id, session] : sessions_) session->check_ban();
}

void Gateway::tick() {
  quotas_.tick();
  if (context_.now < next_sweep_) return;
  const Limits& limits = context_.limits;
  next_sweep_ =
      context_.now + std::min({Duration(1000), limits.heartbeat / 2, limits.handshake_time / 2});
  for (const auto& [id, session] : sessions_) session->check_deadlines();
}

void Gateway::shut(const Refusal& why) {
  why_shut_ = why;
  for (const auto& [id, session] : sessions_) session->close(why);
}

void Gateway::count(Counters& counters) const {
  counters.connections += sessions_.size();
  counters.channels = channels_.size();
  counters.addresses_slowed = quotas_.count_slowed();
}

void Gateway::count(std::map<std::uint64_t, AddressUsage>& by_network) const {
  for (const auto& [id, session] : sessions_) ++by_network[session->peer().network].connections;
  quotas_.for_each([&](const Quota& each) {
    by_network[each.peer().network].work += context_.ledger.spent(payer_of(each.peer()));
  });
}

Channel* Gateway::find_channel(std::uint32_t session, std::uint32_t number) {
  const auto found = channels_.find(channel_key(session, number));
  return found == channels_.end() ? nullptr : found->second.get();
}

Channel& Gateway::add_channel(Session& session, std::uint32_t number, Attempt attempt) {
  if (++last_opening_ == 0) ++last_opening_;
  const ReplyTo reply_to{.session = session.id(),
                         .channel = number,
                         .opening = last_opening_,
                         .shard = context_.shard,
                         .attempt = attempt,
                         .payer = payer_of(session.peer())};
  return *(channels_[channel_key(session.id(), number)] =
               std::make_unique<Channel>(session, reply_to));
}

void Gateway::forget(Channel& channel) {
  if (channel.is_open()) {
    const auto viewers = viewers_.find(channel.id());
    viewers->second.erase(viewers->second.iterator_to(channel));
    if (viewers->second.empty()) viewers_.erase(viewers);
  }
  channels_.erase(channel_key(channel.reply_to().session, channel.reply_to().channel));
}

void Gateway::forget(Session& session) {
  sessions_.erase(session.id());
}

Endpoint& Gateway::hand_over(Session& session) {
  Endpoint& link = adopt_node_(session.transport());
  forget(session);
  return link;
}

}  // namespace ttt::server
