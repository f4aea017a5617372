// A lease is a node's right to run matches, and it lasts only while the node keeps renewing it.
// This class decides when to take a lease, renew it and give it up. It does no I/O: each call takes
// a result, and returns what to do next. If a lease is lost for any reason, the server drops every
// match and joins again as a new node. So a pause, a cut and an outage all look like a crash, and
// recovery has one path.
//
//   on_wake ─> kTakeLease ─> kRenew ─> kJoinCluster      on_wake ─> kRenew ─> kPublishMembers
#pragma once

#include <atomic>
#include <string>

#include "messages/context.hpp"

namespace ttt::server {

class LeaseKeeper {
 public:
  // After carrying out any of the last three actions, sleep for `pause` and then call `on_wake`.
  enum class Action { kTakeLease, kRenew, kJoinCluster, kPublishMembers, kLeaveCluster };

  explicit LeaseKeeper(const Settings& settings) : settings_(settings) {}

  Action on_wake(Time now, bool is_store_spent);
  Action on_lease_taken(Time now);
  Action on_renewed();
  Action on_failure(std::string_view why);
  Duration pause() const;

  // Call this from any thread. Once it has returned false, the lease is given up, even if a
  // renewal then succeeds.
  bool holds_lease(Time now);

 private:
  enum class Standing { kOutside, kJoining, kMember };

  const Settings& settings_;
  Standing standing_ = Standing::kOutside;
  Time asked_at_;
  std::atomic<Time> ends_at_;  // The lease lasts at least until then by the database's clock.
  std::atomic<bool> has_lapsed_ = false;
  std::string last_trouble_;
};

}  // namespace ttt::server
