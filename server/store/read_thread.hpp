// Reads the store on a thread and a connection of their own, so that a read which is slow or fails
// holds up no commit and costs no lease.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "store/store.hpp"

namespace ttt::server {

class ReadThread {
 public:
  using Open = std::function<std::unique_ptr<Store>()>;  // Throws StoreError.
  using Send = std::function<void(Outbox&)>;             // Called on any thread.

  ReadThread(const Settings& settings, Open open, Send send);

  void post(std::vector<StoreMessage> reads);
  // Drops the reads that have not begun, and waits for any that has.
  void abandon();
  std::uint64_t failures() const { return failures_; }

 private:
  void run(const std::stop_token& stop);
  bool is_connected() const;
  void read(StoreMessage& message, Outbox& answers);

  const Settings& settings_;
  Open open_;
  Send send_;
  std::unique_ptr<Store> store_;
  std::string last_failure_;
  std::atomic<std::uint64_t> failures_ = 0;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<StoreMessage> queue_;
  bool is_reading_ = false;

  std::jthread thread_;
};

}  // namespace ttt::server
