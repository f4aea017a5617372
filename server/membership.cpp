#include "membership.hpp"

#include <latch>

#include "store/postgres_schema.hpp"
#include "store/postgres_store.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

// It is also how soon a node that has gone is noticed.
constexpr Duration kRenewalPeriod = 200ms;
constexpr Duration kRejoinPeriod = 500ms;

}  // namespace

Membership::Membership(postgres::Url url, Address address, const Settings& settings,
                       std::span<const std::unique_ptr<Worker>> workers, StoreThread& store)
    : url_(std::move(url)),
      address_(std::move(address)),
      settings_(settings),
      workers_(workers),
      store_(store) {
  migrate(url_);
  join();
}

void Membership::start() {
  thread_ = std::jthread([this] { run(); });
}

void Membership::leave(Refusal why) {
  const std::scoped_lock lock(mutex_);
  leaving_because_ = std::move(why);
  wake_.notify_one();
}

bool Membership::holds_lease(Time now) {
  if (now >= lease_ends_at_.load()) has_lapsed_ = true;
  return !has_lapsed_;
}

void Membership::run() {
  std::string last_trouble;
  for (;;) {
    if (const auto why = pause(lease_ ? kRenewalPeriod : kRejoinPeriod)) {
      end_term(*why);
      has_left_ = true;
      return;
    }
    const bool was_member = lease_.has_value();
    try {
      was_member ? renew() : join();
      last_trouble.clear();
    } catch (const StoreError& error) {
      if (std::exchange(last_trouble, error.what()) != error.what()) {
        settings_.log.error(
            "{}: {}",
            was_member ? "lost the lease, so play here waits" : "cannot join the cluster yet",
            error.what());
      }
      if (lease_) end_term({v1::ERROR_CODE_STORE_UNAVAILABLE});
    }
  }
}

void Membership::join() {
  const Lease& lease = lease_.emplace(url_, address_, settings_.limits.lease);
  store_.replace(open_postgres_store(url_, lease.term().node, settings_.games));
  const Time asked_at = Time::clock::now();
  std::vector<Member> members = lease_->renew();
  lease_ends_at_ = asked_at + settings_.limits.lease;
  has_lapsed_ = false;

  // Every shard must be taking messages before any is let send one.
  for (const auto& worker : workers_) {
    worker->post([term = lease.term()](Shard& shard) { shard.resume(term); });
  }
  settings_.log.info("joined the cluster as node {}, at {}; other nodes: {}",
                     static_cast<std::uint32_t>(lease.term().node), to_string(lease.address()),
                     members.size() - 1);
  publish(std::move(members));
  for (const auto& worker : workers_) {
    worker->post([](Shard& shard) {
      if (!shard.is_suspended()) shard.gateway().reopen();
    });
  }
}

void Membership::renew() {
  const Time asked_at = Time::clock::now();
  if (!holds_lease(asked_at)) throw StoreError("it ran out before it was renewed");
  if (store_.status().is_spent) throw StoreError("the store's connection failed");
  publish(lease_->renew());
  lease_ends_at_ = asked_at + settings_.limits.lease;
}

void Membership::publish(std::vector<Member> members) {
  workers_[kLobbyShard]->post([members = std::move(members)](Shard& shard) {
    if (Relay* relay = shard.relay()) relay->set_members(members);
  });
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
  lease_ends_at_ = Time();
  lease_.reset();
  store_.replace(nullptr);
}

std::optional<Refusal> Membership::pause(Duration time) {
  std::unique_lock lock(mutex_);
  wake_.wait_for(lock, time, [this] { return leaving_because_.has_value(); });
  return leaving_because_;
}

}  // namespace ttt::server
