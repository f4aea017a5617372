// The connections of one shard. It turns their frames into messages (gateway_requests.cpp), and
// the answers and updates back into frames (gateway_replies.cpp). An update arrives once, however
// many viewers are here. A viewer with a full queue is skipped, and catches up from its offset.
#pragma once

#include <memory>
#include <string_view>

#include <boost/unordered/unordered_flat_map.hpp>

#include "match/context.hpp"
#include "match/session.hpp"

namespace ttt::server {

class Gateway {
 public:
  explicit Gateway(Context& context) : context_(context) {}

  // For links. A session lasts until `closed`.
  Session& open(Link& link, Peer peer, std::optional<v1::ErrorCode> over_limit = std::nullopt);
  void received(Session& session, std::string_view bytes);
  void sent(Session& session, std::size_t bytes);
  void close(Session& session, const Refusal& refusal);
  void closed(Session& session);
  void begin_pipe(Session& session, NodeId dialled);

  // The frame to send a connection that gets no session at all.
  std::string turn_away(v1::ErrorCode code);

  void handle(const Attached& attached);
  void handle(const Broadcast& broadcast);
  void handle(const Fetched& fetched);
  void handle(const Repeated& repeated);
  void handle(const Answer& reply);
  void handle(const Refused& refused);
  void handle(const LinkLost& lost);
  void handle(const PipeWrite& write);

  void prefetch(MatchId match) const;

  // Enforces the handshake and heartbeat deadlines.
  void tick();

  // Closes every connection with this reason, and each new one too until it is reopened.
  void shut(const Refusal& why);
  void reopen() { shut_because_.reset(); }

  void count(Tally& tally) const;

 private:
  // gateway.cpp
  void carry_on(Session& session);
  void check_deadlines(Session& session);
  void refuse(Session& session, std::uint32_t channel, v1::Scope scope, const Refusal& refusal);

  Caller reserve(Session& session, Caller caller, std::uint16_t bytes);
  Channel* find_channel(std::uint32_t session, std::uint32_t number);
  Channel& add_channel(Session& session, std::uint32_t number);
  void remove_channel(Channel& channel);
  void unfollow(const Channel& channel);

  template <typename Body>
  void to_match(MatchId match, LinkId via, Body body) {
    if (via == LinkId::kNone) return context_.outbox.to_match(match, std::move(body));
    context_.outbox.to_relay(Forward{via, {match, std::move(body)}});
  }

  // gateway_pipes.cpp
  void read_pipe(Session& session, std::string_view bytes);
  void close_pipe(Session& session);

  // gateway_requests.cpp
  void take_frame(Session& session, std::string_view bytes);
  bool is_within_rate(Session& session) const;
  void greet(Session& session, const v1::ClientFrame& frame);
  void take_list(Session& session, const v1::ClientFrame& frame);
  void take_opening(Session& session, const v1::ClientFrame& frame);
  Opening opening_for(Channel& channel, const v1::ClientFrame& frame);
  void take_on_channel(Session& session, const v1::ClientFrame& frame);
  void take_key(Channel& channel, const v1::Key& key);

  // gateway_replies.cpp
  void answer(const Caller& caller, const auto& deliver);
  void show(Channel& channel, const Piece& piece);
  void fall_behind(Channel& channel);

  Context& context_;
  boost::unordered_flat_map<std::uint32_t, std::unique_ptr<Session>> sessions_;
  boost::unordered_flat_map<std::uint64_t, std::unique_ptr<Channel>> channels_;
  boost::unordered_flat_map<MatchId, ChannelList<OfMatch>> viewers_;
  v1::ClientFrame frame_;
  std::uint32_t last_session_ = 0;
  std::uint32_t last_opening_ = 0;
  Time next_sweep_;
  std::optional<Refusal> shut_because_;
};

}  // namespace ttt::server
