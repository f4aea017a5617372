// Limits the wrong invites from each address. Its allowance comes back evenly over a minute, so
// someone with a right one waits only moments behind a neighbour's typing mistakes.
#pragma once

#include "messages/context.hpp"

namespace ttt::server {

class Guesses {
 public:
  explicit Guesses(const Context& context) : context_(context) {}

  bool are_used_up(Peer peer) const {
    const auto found = forgiven_at_.find(peer.network);
    return !peer.is_exempt && found != forgiven_at_.end() &&
           found->second + each() > context_.now + kPeriod;
  }

  void add(Peer peer) {
    if (peer.is_exempt) return;
    Time& forgiven_at = forgiven_at_[peer.network];
    forgiven_at = std::max(forgiven_at, context_.now) + each();
  }

  void tick() {
    if (context_.now < tidy_at_) return;
    tidy_at_ = context_.now + kPeriod;
    erase_if(forgiven_at_, [this](const auto& entry) { return entry.second <= context_.now; });
  }

 private:
  static constexpr Time::duration kPeriod = std::chrono::minutes(1);

  Time::duration each() const { return kPeriod / context_.limits.wrong_invites_per_minute; }

  const Context& context_;
  boost::unordered_flat_map<std::uint64_t, Time> forgiven_at_;  // By network.
  Time tidy_at_;
};

}  // namespace ttt::server
