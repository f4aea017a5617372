// One match: its record, its log of keys, and the guest that plays them. A Match is told only what
// has been committed, so all that it reports may be shown.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "match/guest.hpp"
#include "match/prefetch.hpp"
#include "match/refusal.hpp"
#include "match/timekeeper.hpp"

namespace ttt::server {

class Match {
 public:
  Match(RecordPtr record, Time now);

  const RecordPtr& record() const { return record_; }
  std::string_view display() const { return guest_.display(); }
  std::uint32_t key_count() const { return static_cast<std::uint32_t>(steps_.size() - 1); }
  std::uint64_t instructions() const { return guest_.instructions(); }
  std::uint32_t steps_shown() const { return steps_done_; }
  char key_of_step(std::uint32_t step) const { return steps_[step].key.key; }

  void prefetch() const {
    server::prefetch(record_.get(), sizeof(MatchRecord));
    server::prefetch(steps_.data() + steps_.size(), 1);
    server::prefetch(display().end(), 1);
  }

  // What it is told.
  void replace(RecordPtr record, Time now);
  void append(LoggedKey key) { steps_.push_back({key}); }
  void arrive(v1::Seat seat, Time now) { time_.arrive(seat, guest_.turn(), now); }
  void leave(v1::Seat seat, Time now) { time_.leave(seat, now); }
  void excuse(v1::Seat seat) { time_.excuse(seat, guest_.turn()); }
  void restart_timers(Time now) { time_.restart(guest_.turn(), now); }

  // Plays the log for at most `instructions`. Returns whether it has reached the end. The record is
  // replaced if the guest ends the match.
  bool run(std::uint64_t instructions, Time now);

  // What may happen next, for the caller to commit first.
  bool has_applied(v1::Seat seat, std::uint32_t key_number) const {
    return key_number <= keys_used_[seat];
  }
  std::optional<v1::ErrorCode> objection_to(v1::Seat seat, std::uint32_t key_number,
                                            char key) const;
  bool is_out_of_keys(v1::Seat seat, const Limits& limits) const;
  LoggedKey log_entry(char key, Time now) const;
  Deadline deadline(const Limits& limits) const {
    return time_.deadline(*record_, guest_.turn(), limits);
  }
  RecordPtr joined_by(const Player& player) const;
  RecordPtr ended(std::optional<v1::Seat> loser, v1::Reason reason, std::string detail) const;

  // Overwrites every field but those of the audience, so that `out` can be reused.
  void describe(const Limits& limits, Time now, v1::State& out) const;
  void describe_steps(std::uint32_t first, v1::StepList& out) const;

 private:
  struct Step {
    LoggedKey key;
    std::uint32_t display_end = 0;
    v1::Seat seat = v1::SEAT_UNSPECIFIED;
  };

  void finish_step(Verdict verdict, Time now);
  RecordPtr with_outcome(Outcome outcome) const;
  void describe_player(v1::Seat seat, const Limits& limits, Time now, v1::Player& out) const;

  RecordPtr record_;
  Guest guest_;
  Timekeeper time_;
  std::vector<Step> steps_{1};  // The first is the machine starting up.
  std::uint32_t steps_done_ = 0;
  PerSeat<std::uint32_t> keys_used_;
  bool is_in_step_ = true;
};

}  // namespace ttt::server
