// Keeps a server in its cluster, on a thread of its own: takes a lease, renews it, and when it is
// lost for any reason, drops every match and starts again as a new node.
//
// So a pause, a cut or a database outage all look like a crash, and recovery has only one path.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <span>
#include <thread>

#include "net/worker.hpp"
#include "store/lease.hpp"
#include "store/store_thread.hpp"

namespace ttt::server {

class Membership {
 public:
  // Joins, or throws StoreError. The workers need not be running yet.
  Membership(postgres::Url url, Address address, const Settings& settings,
             std::span<const std::unique_ptr<Worker>> workers, StoreThread& store);

  // Call it once the workers run, and stop them only after `has_left`.
  void start();
  void leave(Refusal why);
  bool has_left() const { return has_left_; }

  bool is_member() const { return Time::clock::now() < lease_ends_at_.load(); }
  // For workers. Once it has said no, the lease is given up even if its renewal then arrives.
  bool holds_lease(Time now);

 private:
  void run();
  void join();
  void renew();
  void publish(std::vector<Member> members);
  void end_term(const Refusal& why);
  std::optional<Refusal> pause(Duration time);

  postgres::Url url_;
  Address address_;
  const Settings& settings_;
  std::span<const std::unique_ptr<Worker>> workers_;
  StoreThread& store_;
  std::optional<Lease> lease_;
  std::atomic<Time> lease_ends_at_;  // No later than it does by the database's clock.
  std::atomic<bool> has_lapsed_ = false;
  std::atomic<bool> has_left_ = false;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::optional<Refusal> leaving_because_;
  std::jthread thread_;
};

}  // namespace ttt::server
