// A match's clocks, and the deadlines at which it ends.
//
// An open socket does not show that a person is looking. So until each player has made a first
// move, by handing over the keyboard, no clock runs, and a deadline ends the match with no result.
#pragma once

#include <optional>

#include "model/limits.hpp"
#include "model/record.hpp"

namespace ttt::server {

struct Deadline {
  enum class Cause { kWaiting, kGrace, kIdle, kClock, kFirstMove };

  Time at = kNever;
  Cause cause = Cause::kWaiting;
  std::optional<v1::Seat> seat;  // The one at fault, if only one is.
};

class Timekeeper {
 public:
  // Both seats start away.
  Timekeeper(const MatchRecord& record, Time now);

  void arrive(v1::Seat seat, v1::Seat turn, Time now);
  void leave(v1::Seat seat, Time now) { away_since_[seat] = now; }
  // The seat is away because a node failed. Its clock stands as at the last key until it is back.
  void excuse(v1::Seat seat, v1::Seat turn);
  bool is_away(v1::Seat seat) const { return away_since_[seat] != kNever; }
  bool is_excused(v1::Seat seat) const { return is_excused_[seat]; }
  bool have_met() const { return have_met_; }  // Both have been there at once, since it was loaded.

  // Counts every period afresh, since the time gone by was no player's doing: the match has only
  // now begun, or the server could not take moves. The clock waits for a mover who is away.
  void restart(v1::Seat turn, Time now);

  // How long the mover has taken over the next key.
  Duration thinking(Time now) const;
  void charge(v1::Seat seat, Duration thinking);
  // Only this earns the increment, so a key that keeps the keyboard, such as an invalid one, buys
  // no time.
  void hand_over(v1::Seat from, v1::Seat to, const TimeControl& clock);
  // Undoes all that the keys did, since they are to be played again.
  void rewind(const MatchRecord& record);
  void prompt(Time now) { prompted_at_ = now; }

  bool awaits_first_move() const { return owes_first_move_.x || owes_first_move_.o; }
  // From then on, the player who waits for a first move may call the match off.
  Time call_off_at(const Limits& limits) const {
    return prompted_at_ + limits.grace - held_keyboard_;
  }

  bool is_clock_running() const { return !is_paused_ && !awaits_first_move(); }
  Duration clock(v1::Seat seat) const { return clocks_[seat]; }
  Duration grace_left(v1::Seat seat, const Limits& limits, Time now) const;

  Deadline deadline(const MatchRecord& record, v1::Seat turn, const Limits& limits) const;

 private:
  PerSeat<Time> away_since_;  // kNever while the seat is there.
  PerSeat<Duration> clocks_;
  Time prompted_at_;
  Duration held_keyboard_{};  // Over this turn's earlier keys.
  bool is_paused_ = true;
  bool have_met_ = false;
  PerSeat<bool> is_excused_{true, true};
  PerSeat<bool> owes_first_move_;
};

}  // namespace ttt::server
