// Runs a store off the network threads. All the saves that arrive during one commit share the next.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "match/context.hpp"
#include "store/store.hpp"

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

  // Leaves `messages` empty. A match has at most one write queued, and reads past a limit fail.
  void post(std::vector<StoreMessage>& messages);

  // Waits until all that was posted has been answered.
  void replace(std::unique_ptr<Store> store);

  StoreStatus status() const;

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  bool take_work();
  void commit();
  void read(StoreMessage& message);
  void remove_expired();
  void send(Outbox& answers) const;

  std::unique_ptr<Store> store_;
  const Settings& settings_;
  std::optional<Duration> retention_;
  Deliver deliver_;
  Outbox answers_;
  std::vector<Save> saves_;
  std::deque<StoreMessage> reads_;
  bool has_failed_ = false;
  Clock::time_point next_removal_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable idle_;
  std::vector<StoreMessage> posted_;
  std::size_t reads_posted_ = 0;  // Including those in reads_ when it was last looked at.
  StoreStatus status_;
  Clock::time_point busy_since_;
  bool is_stopping_ = false;

  std::thread thread_;
};

}  // namespace ttt::server
