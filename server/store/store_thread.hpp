// Runs a store and its CommitQueue off the network threads.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "store/commit_queue.hpp"

namespace ttt::server {

struct StoreStatus {
  bool is_working = true;  // The last commit succeeded, and the present one is not stuck.
  bool is_idle = true;
  bool is_spent = false;
  std::uint64_t failures = 0;
  Timings commit_time;
};

class StoreThread {
 public:
  // Called on any thread.
  using Deliver = std::function<void(ShardIndex, std::vector<ShardMessage>)>;

  // With no retention period, finished matches are kept for ever. While there is no store, nothing
  // may be posted.
  StoreThread(std::unique_ptr<Store> store, const Settings& settings,
              std::optional<Duration> retention, Deliver deliver);

  // Commits what has been posted first.
  ~StoreThread();

  // Leaves `messages` empty.
  void post(std::vector<StoreMessage>& messages);

  // Waits until all that was posted has been answered.
  void replace(std::unique_ptr<Store> store);

  StoreStatus status() const;

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  bool begin_round();
  void remove_expired();
  void send(Outbox& answers) const;

  std::unique_ptr<Store> store_;
  const Settings& settings_;
  std::optional<Duration> retention_;
  Deliver deliver_;
  Clock::time_point next_removal_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  CommitQueue queue_{settings_};
  StoreStatus status_;
  Clock::time_point busy_since_;
  bool is_stopping_ = false;

  std::thread thread_;
};

}  // namespace ttt::server
