#include "cluster/lease_keeper.hpp"

#include "model/assert.hpp"

namespace ttt::server {

LeaseKeeper::Action LeaseKeeper::on_wake(Time now, bool is_store_spent) {
  if (standing_ == Standing::kOutside) return Action::kTakeLease;
  if (!holds_lease(now)) return on_failure("it ran out before it was renewed");
  if (is_store_spent) return on_failure("the store's connection failed");
  asked_at_ = now;
  return Action::kRenew;
}

LeaseKeeper::Action LeaseKeeper::on_lease_taken(Time now) {
  TTT_ASSERT(standing_ == Standing::kOutside, "a server holds one lease at a time");
  standing_ = Standing::kJoining;
  asked_at_ = now;
  return Action::kRenew;
}

LeaseKeeper::Action LeaseKeeper::on_renewed() {
  TTT_ASSERT(standing_ != Standing::kOutside, "a lease that has ended is never renewed");
  ends_at_ = asked_at_ + settings_.limits.lease;
  last_trouble_.clear();
  if (std::exchange(standing_, Standing::kMember) == Standing::kMember)
    return Action::kPublishMembers;
  has_lapsed_ = false;
  return Action::kJoinCluster;
}

LeaseKeeper::Action LeaseKeeper::on_failure(std::string_view why) {
  if (std::exchange(last_trouble_, why) != why) {
    settings_.log.error("{}: {}",
                        standing_ == Standing::kMember ? "lost the lease, so play here waits"
                                                       : "cannot join the cluster yet",
                        why);
  }
  standing_ = Standing::kOutside;
  ends_at_ = Time();
  return Action::kLeaveCluster;
}

// The first is also how soon a node that has gone is noticed.
Duration LeaseKeeper::pause() const {
  return Duration(standing_ == Standing::kMember ? 100 : 500);
}

bool LeaseKeeper::holds_lease(Time now) {
  if (now >= ends_at_.load()) has_lapsed_ = true;
  return !has_lapsed_;
}

}  // namespace ttt::server
