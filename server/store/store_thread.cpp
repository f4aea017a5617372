#include "store/store_thread.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

constexpr auto kHousekeepingPeriod = 250ms;
constexpr auto kStuckAfter = 5s;

// A commit waits for one such batch at most.
constexpr std::size_t kMostRemovedAtOnce = 50;
constexpr std::size_t kMostIndexedAtOnce = 200;

// `batch` returns whether more is left. If so, the next comes after a rest, so that the job takes a
// quarter of the thread's time.
void do_if_due(Time& due, Duration period, const auto& batch) {
  const Time start = Time::clock::now();
  if (start < due) return;
  due = start + 1min;  // In case it throws.
  const bool has_more = batch();
  due = has_more ? start + 4 * (Time::clock::now() - start) : start + period;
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
  bool must_wake = false;
  {
    const std::scoped_lock lock(mutex_);
    for (StoreMessage& message : messages) queue_.post(std::move(message), refusals);
    must_wake = earliest_round() < sleeps_until_;
  }
  send(refusals);
  messages.clear();
  if (must_wake) wake_.notify_one();
}

void StoreThread::replace(std::unique_ptr<Store> store) {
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

StoreStatus StoreThread::status() const {
  const std::scoped_lock lock(mutex_);
  StoreStatus status = status_;
  if (!status.is_idle && Clock::now() - round_began_at_ > kStuckAfter) status.is_working = false;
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
  Clock::time_point now = Clock::now();
  Clock::time_point tidy_at = now + kHousekeepingPeriod;
  for (const Clock::time_point due : {next_removal_, next_expiry_, next_indexing_}) {
    if (due > now) tidy_at = std::min(tidy_at, due);
  }
  while (!is_stopping_ && (now < earliest_round() || (queue_.is_empty() && now < tidy_at))) {
    sleeps_until_ = now < earliest_round() ? earliest_round() : tidy_at;
    wake_.wait_until(lock, sleeps_until_);
    now = Clock::now();
  }
  sleeps_until_ = {};
  if (is_stopping_ && queue_.is_empty()) return false;
  queue_.begin_round();
  status_.is_idle = false;
  round_began_at_ = now;
  return true;
}

void StoreThread::keep_house() try {
  if (!store_ || queue_.has_failed()) return;
  const Serial now = settings_.unix_microseconds();
  if (retention_) {
    do_if_due(next_removal_, std::min<Duration>(*retention_, 1min), [&] {
      const Serial cutoff = now - std::chrono::microseconds(*retention_).count();
      return store_->remove_ended_before(cutoff, kMostRemovedAtOnce) >= kMostRemovedAtOnce;
    });
  }
  do_if_due(next_expiry_, 1min, [&] {
    return store_->remove_expired_items(now, kMostRemovedAtOnce) == kMostRemovedAtOnce;
  });
  do_if_due(next_indexing_, 1s,
            [&] { return store_->index_some(kMostIndexedAtOnce) == kMostIndexedAtOnce; });
} catch (const StoreError& error) {
  if (!store_->is_spent()) settings_.log.warn("cannot tidy the store: {}", error.what());
}

void StoreThread::send(Outbox& answers) const {
  for (ShardIndex shard = 0; shard < settings_.shard_count; ++shard) {
    if (auto& messages = answers.for_shard(shard); !messages.empty()) {
      routes_.deliver(shard, std::exchange(messages, {}));
    }
  }
}

}  // namespace ttt::server
