#include "store/read_thread.hpp"

#include "store/commit_queue.hpp"

namespace ttt::server {

ReadThread::ReadThread(const Settings& settings, Open open, Send send)
    : settings_(settings),
      open_(std::move(open)),
      send_(std::move(send)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void ReadThread::post(std::vector<StoreMessage> reads) {
  if (reads.empty()) return;
  Outbox refusals(settings_.shard_count);
  {
    const std::scoped_lock lock(mutex_);
    for (StoreMessage& each : reads) {
      if (queue_.size() < CommitQueue::kMostReadsQueued) {
        queue_.push_back(std::move(each));
      } else {
        answer_with_failure(each, refusals);
      }
    }
  }
  changed_.notify_all();
  send_(refusals);
}

void ReadThread::abandon() {
  std::unique_lock lock(mutex_);
  queue_.clear();
  changed_.wait(lock, [this] { return !is_reading_; });
  store_.reset();  // The database may have failed over.
}

void ReadThread::run(const std::stop_token& stop) {
  Outbox answers(settings_.shard_count);
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !queue_.empty(); }) && !stop.stop_requested()) {
    StoreMessage message = std::move(queue_.front());
    queue_.pop_front();
    is_reading_ = true;
    lock.unlock();
    read(message, answers);
    send_(answers);
    lock.lock();
    is_reading_ = false;
    changed_.notify_all();
  }
}

// The database, or something on the way to it, may have closed a connection that was idle.
bool ReadThread::is_connected() const try {
  if (store_) store_->check();
  return store_ != nullptr;
} catch (const StoreError&) {
  return false;
}

void ReadThread::read(StoreMessage& message, Outbox& answers) {
  std::optional<std::string> failure;
  try {
    if (!is_connected()) store_ = open_();
    failure = answer_from(*store_, message, answers);
  } catch (const StoreError& error) {
    // Each of those behind it would wait as long for the same failure.
    failure = error.what();
    answer_with_failure(message, answers);
    const std::scoped_lock lock(mutex_);
    for (StoreMessage& each : std::exchange(queue_, {})) answer_with_failure(each, answers);
  }
  if (!failure) return last_failure_.clear();
  ++failures_;
  if (std::exchange(last_failure_, *failure) != *failure)
    settings_.log.error("cannot read from the store: {}", *failure);
}

}  // namespace ttt::server
