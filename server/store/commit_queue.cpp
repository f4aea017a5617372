#include "store/commit_queue.hpp"

#include <algorithm>

#include "model/assert.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMostReadsBetweenCommits = 100;
constexpr std::size_t kMostReadsQueued = 100'000;

}  // namespace

void CommitQueue::post(StoreMessage message, Outbox& answers) {
  if (auto* save = std::get_if<Save>(&message)) return saves_.push_back(std::move(*save));
  if (reads_.size() < kMostReadsQueued) return reads_.push_back(std::move(message));
  answer_with_failure(message, answers);
}

void CommitQueue::begin_round() {
  TTT_ASSERT(round_saves_.empty() && round_reads_.empty(), "commits are made in order");
  round_saves_.swap(saves_);
  for (; !reads_.empty() && round_reads_.size() < kMostReadsBetweenCommits; reads_.pop_front()) {
    round_reads_.push_back(std::move(reads_.front()));
  }
}

std::optional<Time::duration> CommitQueue::finish_round(Store& store, Outbox& answers) {
  std::optional<Time::duration> commit_time;
  // After a failure an empty commit probes the disk, so readiness returns with nobody playing.
  if (!round_saves_.empty() || (has_failed_ && round_reads_.empty())) {
    const Time start = settings_.stopwatch();
    commit(store, answers);
    commit_time = settings_.stopwatch() - start;
  }
  for (StoreMessage& message : round_reads_) read(store, message, answers);
  round_saves_.clear();
  round_reads_.clear();
  return commit_time;
}

void CommitQueue::commit(Store& store, Outbox& answers) {
  std::vector<MatchId> clashes;
  try {
    clashes = store.save(round_saves_, settings_.unix_microseconds());
    if (std::exchange(has_failed_, false)) settings_.log.info("the store works again");
  } catch (const StoreError& error) {
    if (!std::exchange(has_failed_, true)) {
      settings_.log.error("the store has failed, so moves are refused until it recovers: {}",
                          error.what());
    }
  }
  for (const Save& save : round_saves_) {
    const bool has_clashed = std::ranges::count(clashes, save.record->id) > 0;
    const bool is_lost = has_failed_ || has_clashed;
    answers.to_match(save.record->id, Saved{!is_lost, has_clashed});
  }
}

void CommitQueue::read(Store& store, StoreMessage& message, Outbox& answers) {
  try {
    answer_from(store, message, answers);
  } catch (const StoreError& error) {
    if (!has_failed_) settings_.log.error("cannot read from the store: {}", error.what());
    has_failed_ |= store.is_spent();
    answer_with_failure(message, answers);
  }
}

}  // namespace ttt::server
