#include "store/store_thread.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

constexpr auto kHousekeepingPeriod = 250ms;
constexpr auto kStuckAfter = 5s;

// A commit waits for one such batch at most.
constexpr std::size_t kMostRemovedAtOnce = 50;
constexpr std::size_t kMostIndexedAtOnce = 200;

// For the next batch, if the work is to take a quarter of the time.
Time after_a_rest(Time start) {
  return start + 4 * (Time::clock::now() - start);
}

}  // namespace

StoreThread::StoreThread(const Settings& settings, std::optional<Duration> retention, Routes routes)
    : settings_(settings),
      retention_(retention),
      routes_(std::move(routes)),
      reader_(settings, routes_.open_reader, [this](Outbox& answers) { send(answers); }),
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
  if (store) publish_rulings(*store);
  {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return status_.is_idle && queue_.is_empty(); });
    store_ = std::move(store);
    queue_.forget_failure();
    status_.is_working = true;
    status_.is_spent = false;
  }
  reader_.abandon();
}

void StoreThread::use(const std::function<void(Store&)>& work) {
  std::packaged_task<void()> errand([&] {
    if (!store_) throw StoreError("this node has no lease in the database");
    work(*store_);
    publish_rulings(*store_);
  });
  std::future<void> done = errand.get_future();
  {
    const std::scoped_lock lock(mutex_);
    errands_.push_back(std::move(errand));
  }
  wake_.notify_one();
  done.get();
}

StoreStatus StoreThread::status() const {
  const std::scoped_lock lock(mutex_);
  StoreStatus status = status_;
  if (!status.is_idle && Clock::now() - busy_since_ > kStuckAfter) status.is_working = false;
  status.read_failures = reader_.failures();
  status.is_idle &= queue_.is_empty();
  return status;
}

void StoreThread::run() {
  Outbox answers(settings_.shard_count);
  while (begin_round()) {
    if (store_) {
      CommitQueue::Round round = queue_.finish_round(*store_, answers);
      {
        const std::scoped_lock lock(mutex_);
        status_.is_working = !queue_.has_failed();
        status_.failures += round.commit_time && queue_.has_failed() ? 1 : 0;
        if (round.commit_time) status_.commit_time.add(*round.commit_time);
      }
      send(answers);
      reader_.post(std::move(round.reads));
    }
    keep_house();
  }
}

bool StoreThread::begin_round() {
  std::unique_lock lock(mutex_);
  status_.is_idle = true;
  status_.is_spent = store_ && store_->is_spent();
  idle_.notify_all();
  const Clock::time_point now = Clock::now();
  Clock::time_point wake_at = now + kHousekeepingPeriod;
  for (const Clock::time_point due : {next_removal_, next_indexing_}) {
    if (due > now) wake_at = std::min(wake_at, due);
  }
  wake_.wait_until(lock, wake_at,
                   [this] { return is_stopping_ || !queue_.is_empty() || !errands_.empty(); });
  if (is_stopping_ && queue_.is_empty()) return false;
  queue_.begin_round();
  status_.is_idle = false;
  busy_since_ = Clock::now();
  return true;
}

void StoreThread::keep_house() {
  std::unique_lock lock(mutex_);
  for (; !errands_.empty(); lock.lock()) {
    std::packaged_task<void()> errand = std::move(errands_.front());
    errands_.pop_front();
    lock.unlock();
    errand();
  }
  lock.unlock();
  if (!store_ || queue_.has_failed()) return;
  try {
    // Another node's operator may have made one.
    if (Clock::now() >= next_look_at_rulings_) {
      next_look_at_rulings_ = Clock::now() + kHousekeepingPeriod / 2;
      publish_rulings(*store_);
    }
    if (retention_ && Clock::now() >= next_removal_) remove_expired();
    if (Clock::now() >= next_indexing_) index_for_searches();
  } catch (const StoreError& error) {
    if (!store_->is_spent()) settings_.log.warn("cannot tidy the store: {}", error.what());
  }
}

void StoreThread::publish_rulings(Store& store) const {
  if (std::optional<Rulings> rulings = store.read_new_rulings()) {
    routes_.publish(std::make_shared<const Rulings>(std::move(*rulings)));
  }
}

void StoreThread::remove_expired() {
  const Clock::time_point start = Clock::now();
  next_removal_ = start + std::min<Duration>(*retention_, 1min);
  const Serial cutoff =
      settings_.unix_microseconds() - std::chrono::microseconds(*retention_).count();
  if (store_->remove_ended_before(cutoff, kMostRemovedAtOnce) == kMostRemovedAtOnce) {
    next_removal_ = after_a_rest(start);
  }
}

void StoreThread::index_for_searches() {
  const Clock::time_point start = Clock::now();
  next_indexing_ = start + 1min;  // If it fails.
  const bool has_more = store_->index_some(kMostIndexedAtOnce) == kMostIndexedAtOnce;
  next_indexing_ = has_more ? after_a_rest(start) : start + 1s;
}

void StoreThread::send(Outbox& answers) const {
  for (ShardIndex shard = 0; shard < settings_.shard_count; ++shard) {
    if (auto& messages = answers.for_shard(shard); !messages.empty()) {
      routes_.deliver(shard, std::exchange(messages, {}));
    }
  }
}

}  // namespace ttt::server
