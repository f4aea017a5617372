#include "store/commit_queue.hpp"

#include <algorithm>

#include "model/assert.hpp"

namespace ttt::server {
namespace {

// A commit costs more than all the rest of a move. Someone who thought for a second will not notice
// a few milliseconds more, but a program that moves at once would be slowed by any wait.
Time::duration patience_of(const LoggedKey& key) {
  constexpr Time::duration kMostPatience = std::chrono::milliseconds(8);
  return std::min(kMostPatience, Time::duration(Duration(key.thinking_ms)) / 100);
}

}  // namespace

void CommitQueue::post(StoreMessage message, Outbox& answers) {
  auto* save = std::get_if<Save>(&message);
  if (save == nullptr) {
    if (reads_.size() < kMostReadsQueued) return reads_.push_back(std::move(message));
    return answer_with_failure(message, answers);
  }
  for (const Item& item : save->items) {
    TTT_ASSERT(item.key.size() <= Item::kMostKeyBytes &&
                   (!item.value || item.value->size() <= Item::kMostValueBytes),
               "an item is within its limits");
  }
  if (save->key) patience_ = std::min(patience_, patience_of(*save->key));
  if (save->can_wait) return patient_saves_.push_back(std::move(*save));
  saves_.push_back(std::move(*save));
}

void CommitQueue::begin_round() {
  constexpr std::size_t kMostPatient = 64;  // Thousands may expire at once, and moves go first.
  TTT_ASSERT(round_saves_.empty() && round_reads_.empty(), "commits are made in order");
  round_saves_.swap(saves_);
  round_reads_.swap(reads_);
  for (std::size_t room = std::max(kMostPatient, round_saves_.size());
       room > 0 && !patient_saves_.empty(); --room) {
    round_saves_.push_back(std::move(patient_saves_.front()));
    patient_saves_.pop_front();
  }
  // The keys of this round tell the pace of play, which the next round's other saves must go by.
  std::optional<Time::duration> least;
  for (const Save& save : round_saves_) {
    if (save.key) least = std::min(least.value_or(Time::duration::max()), patience_of(*save.key));
  }
  patience_ = least.value_or(Time::duration::zero());
}

CommitQueue::Round CommitQueue::finish_round(Store& store, Outbox& answers) {
  Round round;
  // After a failure an empty commit probes the disk, so readiness returns with nobody playing.
  if (!round_saves_.empty() || (has_failed_ && round_reads_.empty())) {
    const Time start = settings_.stopwatch();
    commit(store, answers);
    round.commit_time = settings_.stopwatch() - start;
  } else if (round_reads_.empty()) {
    try {
      store.check();
    } catch (const StoreError& error) {
      note_failure(error.what());
    }
  }
  for (StoreMessage& message : round_reads_) {
    if (!std::holds_alternative<Sweep>(message)) {
      round.reads.push_back(std::move(message));
    } else if (const auto failure = answer_from(store, message, answers)) {  // It writes.
      note_failure(*failure);
    }
  }
  round_saves_.clear();
  round_reads_.clear();
  return round;
}

void CommitQueue::commit(Store& store, Outbox& answers) {
  std::map<MatchId, RecordPtr> left_out;  // Each with the record that the store has for it.
  try {
    for (const MatchId match : store.save(round_saves_, settings_.unix_microseconds())) {
      left_out[match] = store.load(match).record;
    }
    if (std::exchange(has_failed_, false)) settings_.log.info("the store works again");
  } catch (const StoreError& error) {
    note_failure(error.what());
  }
  for (Save& save : round_saves_) {
    const auto stored = save.record ? left_out.find(save.record->id) : left_out.end();
    const bool is_lost = has_failed_ || stored != left_out.end();
    if (!is_lost) {
      answers.report(save, {Saved::Fate::kCommitted});
    } else if (has_failed_) {
      answers.report(save, {Saved::Fate::kUnknown});
    } else if (const RecordPtr& other = stored->second;
               other && other->serial == save.record->serial && other->outcome) {
      answers.report(save, {Saved::Fate::kAlreadyEnded, other});
    } else {
      answers.report(save, {Saved::Fate::kClashed});
    }
  }
}

void CommitQueue::note_failure(std::string_view why) {
  if (std::exchange(has_failed_, true)) return;
  settings_.log.error("the store has failed, so moves are refused until it recovers: {}", why);
}

}  // namespace ttt::server
