// One match: its record, its log of keys, and the machine that plays them. A change takes two
// calls. The first call only proposes it, by returning a Change. Once the store has committed that
// Change, the caller passes it to `apply`. So whatever this class reports is safe to show.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "games/game_machine.hpp"
#include "lc2/checkpoints.hpp"
#include "match/timekeeper.hpp"
#include "messages/messages.hpp"
#include "model/prefetch.hpp"
#include "model/refusal.hpp"

namespace ttt::server {

// One change to a match, which is first saved and then shown.
struct Change {
  enum class Kind : std::uint8_t {
    kCreated,
    kJoined,
    kKey,
    kEnded,      // By a player, the operator or a deadline.
    kRewritten,  // Nothing changes, but the store's copy of the record was behind or in doubt.
  };

  Kind kind;
  PerSeat<bool> absent;  // The players who have ended the match by not making a first move.
  LoggedKey key;
  RecordPtr record;  // The new record. Null for a key, which does not change the record.
};

class MatchState {
 public:
  enum class Progress { kRunning, kWaiting, kEndedByGame, kContradicted };

  // About a tenth of a millisecond: the longest that one machine keeps other matches waiting.
  static constexpr std::uint64_t kSliceInstructions = 50'000;

  // The machine at the end of one step, and before the key of the next.
  struct Checkpoint {
    GameMachine machine;
    std::uint32_t steps_done;

    std::size_t bytes() const { return machine.bytes(); }
  };

  MatchState(RecordPtr record, Time now);

  const RecordPtr& record() const { return record_; }
  std::string_view display() const { return machine_.display(); }
  std::uint32_t key_count() const { return static_cast<std::uint32_t>(steps_.size() - 1); }
  std::uint64_t instructions() const { return machine_.instructions(); }
  std::uint64_t instructions_shown() const { return machine_.instructions_shown(); }
  std::uint64_t overhead() const { return machine_.machine().overhead(); }
  bool awaits_first_move() const { return time_.awaits_first_move(); }
  std::uint64_t effort() const { return machine_.machine().effort(); }
  std::uint32_t steps_shown() const { return steps_done_; }
  char key_of_step(std::uint32_t step) const { return steps_[step].key.key; }
  std::uint32_t display_end_of_step(std::uint32_t step) const { return steps_[step].display_end; }
  std::uint32_t step_that_printed(std::uint32_t offset) const;
  v1::Seat turn() const { return machine_.turn(); }
  bool is_replaying() const { return is_replaying_; }
  std::size_t bytes() const;
  // The most that `bytes` could grow by in one more step, or in one slice of a replay.
  std::size_t most_growth() const;
  // The last checkpoint from which that step or instruction can be reached, or null.
  const Checkpoint* checkpoint_before(std::uint32_t step) const;
  const Checkpoint* checkpoint_at(std::uint64_t instructions) const;

  void prefetch() const {
    server::prefetch(record_.get(), sizeof(MatchRecord));
    server::prefetch(steps_.data() + steps_.size(), 1);
    server::prefetch(display().end(), 1);
  }

  // These change the match.
  void apply(const Change& change, Time now);
  // These two return whether they changed anything.
  bool hide();
  bool label_as_bot(v1::Seat seat);
  // Frees the log of keys and the machine. `load` restores them later from the stored keys.
  void unload();
  void load(std::span<const LoggedKey> keys);
  void arrive(v1::Seat seat, Time now) { time_.arrive(seat, machine_.turn(), now); }
  void leave(v1::Seat seat, Time now) { time_.leave(seat, now); }
  void excuse(v1::Seat seat) { time_.excuse(seat, machine_.turn()); }
  void restart_timers(Time now) { time_.restart(machine_.turn(), now); }

  // Plays the log for at most `instructions`. A damaged log may contradict the record or the game.
  Progress run(std::uint64_t instructions, Time now);

  // These check or propose a change. The caller must commit a Change before applying it.
  bool has_applied(v1::Seat seat, std::uint32_t key_number) const {
    return key_number <= keys_used_[seat];
  }
  std::optional<v1::ErrorCode> objection_to(v1::Seat seat, std::uint32_t key_number,
                                            char key) const;
  bool is_out_of_keys(v1::Seat seat, const Limits& limits) const;
  Deadline deadline(const Limits& limits) const {
    return time_.deadline(*record_, machine_.turn(), limits);
  }
  bool may_call_off(v1::Seat seat, const Limits& limits, Time now) const;
  Change press(v1::Seat seat, char key, Time now) const;
  Change join(const Player& player) const;
  Change end(std::optional<v1::Seat> loser, v1::Reason reason, std::string detail) const;
  Change end_at(const Deadline& deadline) const;
  Change end_for(const End& order) const;
  Change call_off() const;

  // Overwrites every field but those of the audience, so that `out` can be reused.
  void describe(const Limits& limits, Time now, v1::State& out) const;
  void describe_steps(std::uint32_t first, v1::StepList& out) const;

 private:
  struct Step {
    LoggedKey key;
    std::uint32_t display_end = 0;
    v1::Seat seat = v1::SEAT_UNSPECIFIED;
  };

  void finish_step(const Verdict& verdict, Time now);
  Progress end_with(Outcome outcome);
  bool is_log_possible() const;
  bool has_never_begun() const;
  Change end_before_first_moves(std::optional<v1::Seat> late, std::string detail) const;
  void keep_checkpoint();
  RecordPtr with_outcome(Outcome outcome) const;
  void describe_player(v1::Seat seat, const Limits& limits, Time now, v1::Player& out) const;

  RecordPtr record_;
  GameMachine machine_;
  Timekeeper time_;
  std::vector<Step> steps_{1};  // The first is the machine starting up.
  std::unique_ptr<lc2::Checkpoints<Checkpoint>> checkpoints_;  // Most matches never need any.
  std::uint32_t steps_done_ = 0;
  std::uint32_t first_timed_step_ = 0;
  PerSeat<std::uint32_t> keys_used_;
  bool is_in_step_ = true;
  bool is_replaying_ = false;
};

}  // namespace ttt::server
