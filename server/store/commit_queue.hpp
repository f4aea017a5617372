// Groups a store's work into rounds. Each round makes one commit, of every save that has arrived
// since the last round began. A read waits here for the saves before it, and is then handed on to
// another connection. The queue has no thread and no I/O of its own.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "store/store.hpp"

namespace ttt::server {

class CommitQueue {
 public:
  struct Round {
    std::optional<Time::duration> commit_time;  // If there was a commit.
    std::vector<StoreMessage> reads;            // To be answered now, by another connection.
  };

  static constexpr std::size_t kMostReadsQueued = 100'000;

  explicit CommitQueue(const Settings& settings) : settings_(settings) {}

  // Saves need no limit, since a match or an actor waits for each before it sends the next. Reads
  // past the limit fail at once.
  void post(StoreMessage message, Outbox& answers);
  bool is_empty() const { return saves_.empty() && patient_saves_.empty() && reads_.empty(); }
  // The next round may wait until this long after the last one began, so that more moves share it.
  Time::duration patience() const { return patience_; }
  void begin_round();

  // These use none of the members that `post` uses, so another thread may call `post` meanwhile.
  Round finish_round(Store& store, Outbox& answers);
  bool has_failed() const { return has_failed_; }
  void forget_failure() { has_failed_ = false; }

 private:
  void commit(Store& store, Outbox& answers);
  void note_failure(std::string_view why);

  const Settings& settings_;
  std::vector<Save> saves_;
  std::deque<Save> patient_saves_;
  std::vector<StoreMessage> reads_;
  std::vector<Save> round_saves_;
  std::vector<StoreMessage> round_reads_;
  Time::duration patience_{};
  bool has_failed_ = false;
};

}  // namespace ttt::server
