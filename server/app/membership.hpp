// Keeps this node in its cluster, on a thread of its own. It carries out what a LeaseKeeper
// decides, and raises the format once every node allows that.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <span>
#include <thread>

#include "cluster/lease_keeper.hpp"
#include "net/worker.hpp"
#include "postgres/lease.hpp"
#include "store/store_thread.hpp"

namespace ttt::server {

class Membership {
 public:
  // Migrates the database and joins the cluster, or throws StoreError. The workers need not be
  // running yet.
  Membership(postgres::Url url, Address address, const Settings& settings,
             std::span<const std::unique_ptr<Worker>> workers, StoreThread& store);

  // Call this once the workers are running. Leaving the cluster needs the workers, so do not stop
  // them until `has_left` returns true.
  void start();
  void leave(Refusal why);
  bool has_left() const { return has_left_; }

  bool holds_lease(Time now) { return !has_left_ && keeper_.holds_lease(now); }

 private:
  void run();
  void carry_out(LeaseKeeper::Action action);
  void take_lease();
  void raise_format_if_allowed();
  void join_cluster();
  void leave_cluster(const Refusal& why);
  std::optional<Refusal> pause(Duration time);

  postgres::Url url_;
  Address address_;
  const Settings& settings_;
  std::span<const std::unique_ptr<Worker>> workers_;
  StoreThread& store_;
  std::optional<Lease> lease_;
  LeaseKeeper keeper_{settings_};
  std::vector<Member> members_;
  StartingState starting_state_;
  std::atomic<bool> has_left_ = false;

  Time raise_allowed_from_;
  std::atomic<Time> next_raise_;
  std::string raiser_trouble_;
  std::jthread raiser_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::optional<Refusal> leaving_because_;
  std::jthread thread_;
};

}  // namespace ttt::server
