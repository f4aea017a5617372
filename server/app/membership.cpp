#include "app/membership.hpp"

#include <latch>

#include "postgres/migrate.hpp"
#include "postgres/postgres_store.hpp"

namespace ttt::server {
namespace {

// A stall of the database ends every lease. An older node has this long to come back before it is
// taken to have left, because raising the format shuts it out for good.
constexpr int kLeasesToReturn = 5;

}  // namespace

Membership::Membership(postgres::Url url, Address address, const Settings& settings,
                       std::span<const std::unique_ptr<Worker>> workers, StoreThread& store)
    : url_(std::move(url)),
      address_(std::move(address)),
      settings_(settings),
      workers_(workers),
      store_(store) {
  migrate(url_, settings_.log);
  carry_out(LeaseKeeper::Action::kTakeLease);
}

void Membership::start() {
  thread_ = std::jthread([this] { run(); });
}

void Membership::leave(Refusal why) {
  const std::scoped_lock lock(mutex_);
  leaving_because_ = std::move(why);
  wake_.notify_one();
}

void Membership::run() {
  std::optional<Refusal> why_leaving;
  while (!(why_leaving = pause(keeper_.pause()))) {
    try {
      carry_out(keeper_.on_wake(Time::clock::now(), store_.status().is_spent));
    } catch (const StoreError& error) {
      carry_out(keeper_.on_failure(error.what()));
    }
  }
  leave_cluster(*why_leaving);
  has_left_ = true;
}

void Membership::carry_out(LeaseKeeper::Action action) {
  using enum LeaseKeeper::Action;
  switch (action) {
    case kTakeLease: take_lease(); return carry_out(keeper_.on_lease_taken(Time::clock::now()));
    case kRenew: members_ = lease_->renew(); return carry_out(keeper_.on_renewed());
    case kJoinCluster: return join_cluster();
    case kPublishMembers:
      raise_format_if_allowed();
      return workers_[kLobbyShard]->post(
          [members = members_](Shard& shard) { shard.set_members(members); });
    case kLeaveCluster: return leave_cluster({v1::ERROR_CODE_STORE_UNAVAILABLE});
  }
}

void Membership::take_lease() {
  lease_.emplace(url_, address_, settings_.limits.lease);
  raise_allowed_from_ = Time::clock::now() + kLeasesToReturn * settings_.limits.lease;
  std::unique_ptr<SharedStore> store = open_postgres_store(*lease_, settings_.games);
  starting_state_ = read_starting_state(*store);
  store_.replace(std::move(store));
}

// On another thread and connection, so that the lease is renewed however long this takes.
void Membership::raise_format_if_allowed() {
  // Each try holds up every node's commits for a moment, so one node tries, and not often.
  constexpr std::chrono::seconds kRest{5};
  const Time now = Time::clock::now();
  if (!lease_->can_raise_format()) {
    raise_allowed_from_ = now + kLeasesToReturn * settings_.limits.lease;
  }
  if (now < std::max(raise_allowed_from_, next_raise_.load()) ||
      members_.front().node != lease_->identity().node) {
    return;
  }
  next_raise_ = kNever;
  raiser_ = std::jthread([this, kRest] {
    try {
      try_to_migrate(url_);
    } catch (const StoreError& error) {
      if (std::exchange(raiser_trouble_, error.what()) != error.what()) {
        settings_.log.warn("cannot raise the cluster's format yet: {}", error.what());
      }
    }
    next_raise_ = Time::clock::now() + kRest;
  });
}

void Membership::join_cluster() {
  settings_.log.info("joined the cluster as node {}, at {}; other nodes: {}",
                     static_cast<std::uint32_t>(lease_->identity().node),
                     to_string(lease_->address()), members_.size() - 1);
  const auto on_every_shard = [this](const std::function<void(Shard&)>& work) {
    for (const auto& worker : workers_) worker->post(work);
  };
  Shard::join_cluster(on_every_shard, lease_->identity(), members_,
                      std::exchange(starting_state_, {}));
}

// Nothing more is shown by the time that the lease is let go, and others take the matches.
void Membership::leave_cluster(const Refusal& why) {
  const auto suspended = std::make_shared<std::latch>(std::ssize(workers_));
  for (const auto& worker : workers_) {
    worker->post([why, suspended](Shard& shard) {
      shard.suspend(why);
      suspended->count_down();
    });
  }
  suspended->wait();
  lease_.reset();
  store_.replace(nullptr);
}

std::optional<Refusal> Membership::pause(Duration time) {
  std::unique_lock lock(mutex_);
  wake_.wait_for(lock, time, [this] { return leaving_because_.has_value(); });
  return leaving_because_;
}

}  // namespace ttt::server
