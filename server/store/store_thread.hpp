// The thread that makes commits. Between commits it does the store's housekeeping, in small
// batches.
#pragma once

#include <optional>

#include "store/commit_queue.hpp"
#include "store/read_thread.hpp"

namespace ttt::server {

struct StoreStatus {
  bool is_working = true;  // The last commit succeeded, and the present one is not stuck.
  bool is_idle = true;
  bool is_spent = false;
  std::uint64_t failures = 0;
  std::uint64_t read_failures = 0;
  Timings commit_time;
};

class StoreThread {
 public:
  // These may be called on any thread.
  struct Routes {
    std::function<void(ShardIndex, std::vector<ShardMessage>)> deliver;
    ReadThread::Open open_reader;
  };

  // With no retention period, finished matches are kept for ever. The thread starts with no store.
  // Nothing may be posted until `replace` has given it one.
  StoreThread(const Settings& settings, std::optional<Duration> retention, Routes routes);

  // Commits whatever has been posted, and then stops the thread.
  ~StoreThread();

  // Leaves `messages` empty.
  void post(std::vector<StoreMessage>& messages);

  // Waits until all that was posted has been written, and then switches to this store.
  void replace(std::unique_ptr<Store> store);

  StoreStatus status() const;

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  bool begin_round();
  Clock::time_point earliest_round() const { return round_began_at_ + queue_.patience(); }
  void keep_house();
  void send(Outbox& answers) const;

  std::unique_ptr<Store> store_;
  const Settings& settings_;
  std::optional<Duration> retention_;
  Routes routes_;
  Clock::time_point next_removal_;
  Clock::time_point next_indexing_;
  Clock::time_point next_expiry_;
  ReadThread reader_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  CommitQueue queue_{settings_};
  StoreStatus status_;
  Clock::time_point round_began_at_;
  Clock::time_point sleeps_until_;
  bool is_stopping_ = false;

  std::thread thread_;
};

}  // namespace ttt::server
