#include "app/membership.hpp"

#include <latch>

#include "postgres/postgres_schema.hpp"
#include "postgres/postgres_store.hpp"

namespace ttt::server {

Membership::Membership(postgres::Url url, Address address, const Settings& settings,
                       std::span<const std::unique_ptr<Worker>> workers, StoreThread& store)
    : url_(std::move(url)),
      address_(std::move(address)),
      settings_(settings),
      workers_(workers),
      store_(store) {
  migrate(url_);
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
  end_term(*why_leaving);
  has_left_ = true;
}

void Membership::carry_out(LeaseKeeper::Action action) {
  using enum LeaseKeeper::Action;
  switch (action) {
    case kTakeLease:
      lease_.emplace(url_, address_, settings_.limits.lease);
      store_.replace(open_postgres_store(*lease_, settings_.games));
      return carry_out(keeper_.on_lease_taken(Time::clock::now()));
    case kRenew: members_ = lease_->renew(); return carry_out(keeper_.on_renewed());
    case kBeginTerm: return begin_term();
    case kPublishMembers:
      return workers_[kLobbyShard]->post(
          [members = members_](Shard& shard) { shard.set_members(members); });
    case kEndTerm: return end_term({v1::ERROR_CODE_STORE_UNAVAILABLE});
  }
}

void Membership::begin_term() {
  settings_.log.info("joined the cluster as node {}, at {}; other nodes: {}",
                     static_cast<std::uint32_t>(lease_->term().node), to_string(lease_->address()),
                     members_.size() - 1);
  const auto on_every_shard = [this](const std::function<void(Shard&)>& work) {
    for (const auto& worker : workers_) worker->post(work);
  };
  Shard::begin_term(on_every_shard, lease_->term(), members_);
}

// Nothing more is shown by the time that the lease is let go, and others take the matches.
void Membership::end_term(const Refusal& why) {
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
