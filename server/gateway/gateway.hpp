// The gateway serves the clients of one shard. It owns their sessions and channels, and hands each
// message from a match or the lobby to the right ones. An update arrives once, however many viewers
// are here.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>

#include <boost/unordered/unordered_flat_map.hpp>

#include "gateway/session.hpp"

namespace ttt::server {

struct AddressUsage {
  std::uint32_t connections = 0;
  Cost work{};  // Since it was last quiet for a minute or two.
};

class Gateway {
 public:
  // Other nodes connect to the same port as clients. This function takes over a connection whose
  // Hello says that it is from a node.
  using AdoptNode = std::function<Endpoint&(Transport&)>;

  Gateway(Context& context, AdoptNode adopt_node)
      : context_(context), adopt_node_(std::move(adopt_node)) {}

  Endpoint& open(Transport& transport, Peer peer, std::optional<v1::ErrorCode> over_limit);
  // The frame to send a connection that gets no session at all.
  std::string turn_away(v1::ErrorCode code);

  void handle(const Attached& attached);
  void handle(const Broadcast& broadcast);
  void handle(const Fetched& fetched);
  void handle(const Repeated& repeated);
  void handle(const Answer& answer);
  void handle(const Refused& refused);
  void handle(const Charged& charged) {
    context_.ledger.charge(charged.reply_to.payer, charged.cost);
  }
  void handle(const StillLoading& loading);
  void handle(const LinkLost& lost);
  void handle(Entering& assembled);
  void prefetch(Id id) const;

  // Enforces the handshake and heartbeat deadlines.
  void tick();

  // Chores are work that was put off, so that moves could go first.
  bool has_chores() const { return quotas_.has_waiters() || !leaving_.empty(); }
  void do_some_chores();
  void finish_leaving();

  void enforce_bans();

  // Closes every connection with this reason. New connections are closed too, until `reopen`.
  void shut(const Refusal& why);
  void reopen() { why_shut_.reset(); }
  const std::optional<Refusal>& why_shut() const { return why_shut_; }

  Quotas& quotas() { return quotas_; }
  void count(Counters& counters) const;
  // Adds what each network is using.
  void count(std::map<std::uint64_t, AddressUsage>& by_network) const;

  // The sessions call these. `forget` and `hand_over` destroy what they are given.
  Context& context() const { return context_; }
  Channel* find_channel(std::uint32_t session, std::uint32_t number);
  Channel& add_channel(Session& session, std::uint32_t number, Attempt attempt);
  void empty_later(const Session& session) { leaving_.push_back(session.id()); }
  void forget(Channel& channel);
  void forget(Session& session);
  Endpoint& hand_over(Session& session);

 private:
  void let_leave(std::uint32_t most_channels);
  void deliver(const ReplyTo& reply_to, const auto& use);

  Context& context_;
  AdoptNode adopt_node_;
  Quotas quotas_{context_};
  std::deque<std::uint32_t> leaving_;  // Sessions that have closed, and still have channels.
  boost::unordered_flat_map<std::uint32_t, std::unique_ptr<Session>> sessions_;
  boost::unordered_flat_map<std::uint64_t, std::unique_ptr<Channel>> channels_;
  boost::unordered_flat_map<Id, ChannelList<OfViewers>> viewers_;
  std::uint32_t last_session_ = 0;
  std::uint32_t last_opening_ = 0;
  Time next_sweep_;
  std::optional<Refusal> why_shut_;
};

}  // namespace ttt::server
