// How much of something each address may have in a period. It comes back evenly, so someone with a
// right invite waits only moments behind a neighbour's typing mistakes.
#pragma once

#include "messages/context.hpp"

namespace ttt::server {

class Allowance {
 public:
  Allowance(const Context& context, std::int64_t amount, Time::duration period)
      : context_(context), period_(period), each_(period / amount) {}

  bool is_used_up(Peer peer) const {
    const auto found = forgiven_at_.find(peer.network);
    return !peer.is_exempt && found != forgiven_at_.end() &&
           found->second + each_ > context_.now + period_;
  }

  void use(Peer peer, std::int64_t amount = 1) {
    if (peer.is_exempt) return;
    Time& forgiven_at = forgiven_at_[peer.network];
    forgiven_at = std::max(forgiven_at, context_.now) + amount * each_;
  }

  void tick() {
    if (context_.now < tidy_at_) return;
    tidy_at_ = context_.now + std::chrono::minutes(1);
    erase_if(forgiven_at_, [this](const auto& entry) { return entry.second <= context_.now; });
  }

 private:
  const Context& context_;
  Time::duration period_;
  Time::duration each_;
  boost::unordered_flat_map<std::uint64_t, Time> forgiven_at_;  // By network.
  Time tidy_at_;
};

}  // namespace ttt::server
