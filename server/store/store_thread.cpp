#include "store/store_thread.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

constexpr auto kHousekeepingPeriod = 500ms;
constexpr auto kStuckAfter = 5s;

constexpr std::size_t kMostRemovedAtOnce = 2'000;  // So that commits are not held up.

}  // namespace

StoreThread::StoreThread(std::unique_ptr<Store> store, const Settings& settings,
                         std::optional<Duration> retention, Deliver deliver)
    : store_(std::move(store)),
      settings_(settings),
      retention_(retention),
      deliver_(std::move(deliver)),
      thread_([this] { run(); }) {}

StoreThread::~StoreThread() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void StoreThread::post(std::vector<StoreMessage>& messages) {
  Outbox refusals(settings_.shard_count);
  {
    const std::scoped_lock lock(mutex_);
    for (StoreMessage& message : messages) queue_.post(std::move(message), refusals);
  }
  send(refusals);
  messages.clear();
  wake_.notify_one();
}

void StoreThread::replace(std::unique_ptr<Store> store) {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [this] { return status_.is_idle && queue_.is_empty(); });
  store_ = std::move(store);
  queue_.forget_failure();
  status_.is_working = true;
  status_.is_spent = false;
}

StoreStatus StoreThread::status() const {
  const std::scoped_lock lock(mutex_);
  StoreStatus status = status_;
  if (!status.is_idle && Clock::now() - busy_since_ > kStuckAfter) status.is_working = false;
  status.is_idle &= queue_.is_empty();
  return status;
}

void StoreThread::run() {
  Outbox answers(settings_.shard_count);
  while (begin_round()) {
    if (!store_) continue;
    if (const auto commit_time = queue_.finish_round(*store_, answers)) {
      const std::scoped_lock lock(mutex_);
      status_.is_working = !queue_.has_failed();
      status_.failures += queue_.has_failed() ? 1 : 0;
      status_.commit_time.add(*commit_time);
    }
    send(answers);
    remove_expired();
  }
}

bool StoreThread::begin_round() {
  std::unique_lock lock(mutex_);
  status_.is_idle = true;
  status_.is_spent = store_ && store_->is_spent();
  idle_.notify_all();
  wake_.wait_for(lock, kHousekeepingPeriod, [this] { return is_stopping_ || !queue_.is_empty(); });
  if (is_stopping_ && queue_.is_empty()) return false;
  queue_.begin_round();
  status_.is_idle = false;
  busy_since_ = Clock::now();
  return true;
}

void StoreThread::remove_expired() {
  if (!retention_ || queue_.has_failed() || Clock::now() < next_removal_) return;
  next_removal_ = Clock::now() + std::min<Duration>(*retention_, 1min);
  try {
    const Serial cutoff =
        settings_.unix_microseconds() - std::chrono::microseconds(*retention_).count();
    if (store_->remove_ended_before(cutoff, kMostRemovedAtOnce) == kMostRemovedAtOnce) {
      next_removal_ = Clock::now() + 100ms;
    }
  } catch (const StoreError& error) {
    settings_.log.warn("cannot remove old matches: {}", error.what());
  }
}

void StoreThread::send(Outbox& answers) const {
  for (ShardIndex shard = 0; shard < settings_.shard_count; ++shard) {
    if (auto& messages = answers.for_shard(shard); !messages.empty()) {
      deliver_(shard, std::exchange(messages, {}));
    }
  }
}

}  // namespace ttt::server
