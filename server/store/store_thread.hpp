// Runs a store and its CommitQueue off the network threads.
#pragma once

#include <future>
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
  // All are called on any thread.
  struct Routes {
    std::function<void(ShardIndex, std::vector<ShardMessage>)> deliver;
    std::function<void(RulingsPtr)> publish;
    ReadThread::Open open_reader;
  };

  // With no retention period, finished matches are kept for ever. It starts with no store, and
  // while there is none, nothing may be posted.
  StoreThread(const Settings& settings, std::optional<Duration> retention, Routes routes);

  // Commits what has been posted first.
  ~StoreThread();

  // Leaves `messages` empty.
  void post(std::vector<StoreMessage>& messages);

  // Waits until all that was posted has been written, and publishes the new store's rulings.
  void replace(std::unique_ptr<Store> store);

  // Waits for its turn between two commits, publishes any ruling that it makes, and throws what it
  // throws.
  void use(const std::function<void(Store&)>& work);

  StoreStatus status() const;

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  bool begin_round();
  void keep_house();
  void publish_rulings(Store& store) const;
  void remove_expired();
  void index_for_searches();
  void send(Outbox& answers) const;

  std::unique_ptr<Store> store_;
  const Settings& settings_;
  std::optional<Duration> retention_;
  Routes routes_;
  Clock::time_point next_removal_;
  Clock::time_point next_indexing_;
  Clock::time_point next_look_at_rulings_;
  ReadThread reader_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  CommitQueue queue_{settings_};
  std::deque<std::packaged_task<void()>> errands_;
  StoreStatus status_;
  Clock::time_point busy_since_;
  bool is_stopping_ = false;

  std::thread thread_;
};

}  // namespace ttt::server
