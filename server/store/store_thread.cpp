#include "store/store_thread.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

constexpr auto kHousekeepingPeriod = 500ms;
constexpr auto kStuckAfter = 5s;

// Both keep other work from holding up commits.
constexpr int kMostReadsBetweenCommits = 100;
constexpr std::size_t kMostRemovedAtOnce = 2'000;

constexpr std::size_t kMostReadsQueued = 100'000;

}  // namespace

StoreThread::StoreThread(std::unique_ptr<Store> store, const Settings& settings,
                         std::optional<Duration> retention, Deliver deliver)
    : store_(std::move(store)),
      settings_(settings),
      retention_(retention),
      deliver_(std::move(deliver)),
      answers_(settings.shard_count),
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
  std::optional<Outbox> refusals;
  {
    const std::scoped_lock lock(mutex_);
    for (StoreMessage& message : messages) {
      if (std::holds_alternative<Save>(message) || ++reads_posted_ <= kMostReadsQueued) {
        posted_.push_back(std::move(message));
      } else {
        answer_with_failure(message,
                            refusals ? *refusals : refusals.emplace(settings_.shard_count));
      }
    }
  }
  if (refusals) send(*refusals);
  messages.clear();
  wake_.notify_one();
}

void StoreThread::replace(std::unique_ptr<Store> store) {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [this] { return status_.is_idle && posted_.empty(); });
  store_ = std::move(store);
  has_failed_ = false;
  status_.is_working = true;
  status_.is_spent = false;
}

StoreStatus StoreThread::status() const {
  const std::scoped_lock lock(mutex_);
  StoreStatus status = status_;
  if (!status.is_idle && Clock::now() - busy_since_ > kStuckAfter) status.is_working = false;
  status.is_idle &= posted_.empty();
  return status;
}

void StoreThread::run() {
  while (take_work()) {
    if (!store_) continue;
    // After a failure an empty commit probes the disk, so readiness returns with nobody playing.
    if (!saves_.empty() || (has_failed_ && reads_.empty())) commit();
    for (int done = 0; done < kMostReadsBetweenCommits && !reads_.empty(); ++done) {
      read(reads_.front());
      reads_.pop_front();
    }
    send(answers_);
    remove_expired();
  }
}

bool StoreThread::take_work() {
  std::unique_lock lock(mutex_);
  status_.is_idle = reads_.empty();
  status_.is_spent = store_ && store_->is_spent();
  idle_.notify_all();
  wake_.wait_for(lock, kHousekeepingPeriod,
                 [this] { return is_stopping_ || !posted_.empty() || !reads_.empty(); });
  if (is_stopping_ && posted_.empty()) return false;
  for (StoreMessage& message : posted_) {
    if (auto* save = std::get_if<Save>(&message)) {
      saves_.push_back(std::move(*save));
    } else {
      reads_.push_back(std::move(message));
    }
  }
  posted_.clear();
  reads_posted_ = reads_.size();
  status_.is_idle = false;
  busy_since_ = Clock::now();
  return true;
}

void StoreThread::commit() {
  const Clock::time_point start = Clock::now();
  std::vector<MatchId> clashes;
  try {
    clashes = store_->save(saves_, settings_.unix_microseconds());
    if (std::exchange(has_failed_, false)) settings_.log.info("the store works again");
  } catch (const StoreError& error) {
    if (!std::exchange(has_failed_, true)) {
      settings_.log.error("the store has failed, so moves are refused until it recovers: {}",
                          error.what());
    }
  }
  for (const Save& save : saves_) {
    const bool has_clashed = std::ranges::count(clashes, save.record->id) > 0;
    answers_.to_match(save.record->id, Saved{!has_failed_ && !has_clashed, has_clashed});
  }
  saves_.clear();

  const std::scoped_lock lock(mutex_);
  status_.is_working = !has_failed_;
  status_.failures += has_failed_ ? 1 : 0;
  status_.commit_time.add(Clock::now() - start);
}

void StoreThread::read(StoreMessage& message) {
  try {
    answer_from(*store_, message, answers_);
  } catch (const StoreError& error) {
    if (!has_failed_) settings_.log.error("cannot read from the store: {}", error.what());
    has_failed_ |= store_->is_spent();
    answer_with_failure(message, answers_);
  }
}

void StoreThread::remove_expired() {
  if (!retention_ || has_failed_ || Clock::now() < next_removal_) return;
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
