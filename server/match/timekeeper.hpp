// A match's clocks, and the deadlines at which it ends.
//
// An open socket does not show that a person is looking. So until each player has made a first
// move, by handing over the keyboard, no clock runs, and a deadline ends the match with no result.
//
// A program that the server runs is limited by instructions instead. It is never away, and no time
// passes in its turn.
#pragma once

#include <optional>

#include "model/limits.hpp"
#include "model/record.hpp"

namespace ttt::server {

struct Deadline {
  enum class Cause { kWaiting, kGrace, kIdle, kClock, kFirstMove };

  Time at = kNever;
  Cause cause = Cause::kWaiting;
  std::optional<v1::Seat> seat;  // The seat at fault, unless both or neither is.
};

class Timekeeper {
 public:
  // Every seat but a program's starts away.
  Timekeeper(const MatchRecord& record, Time now);

  void arrive(v1::Seat seat, v1::Seat turn, Time now);
  void leave(v1::Seat seat, Time now) { away_since_[seat] = now; }
  // Notes that the seat is away because a node failed. Until the player is back, the seat's clock
  // stays where it was after the last key.
  void excuse(v1::Seat seat, v1::Seat turn);
  bool is_away(v1::Seat seat) const { return away_since_[seat] != kNever; }
  bool is_excused(v1::Seat seat) const { return is_excused_[seat]; }
  bool have_met() const { return have_met_; }  // Both have been there at once, since it was loaded.

  // Restarts the turn's time and the grace periods from now. Call it when the time gone by was no
  // player's fault: the match has only just begun, or the server could not take moves. If the
  // player in turn is away, the clock does not run until they are back.
  void restart(v1::Seat turn, Time now);

  // How long the mover has taken over the next key.
  Duration thinking(Time now) const;
  void charge(v1::Seat seat, Duration thinking);
  // Passes the keyboard to the other seat. Only this earns the clock's increment, so a key that
  // keeps the keyboard, such as an invalid one, gains no time.
  void hand_over(v1::Seat from, v1::Seat to, const TimeControl& clock);
  // Undoes all that the keys did, since they are to be played again.
  void rewind(const MatchRecord& record);
  void prompt(Time now) { prompted_at_ = now; }

  bool awaits_first_move() const { return owes_first_move_.x || owes_first_move_.o; }
  // The time from which the player who is waiting for a first move may call the match off.
  Time call_off_at(const Limits& limits) const {
    return prompted_at_ + grace(limits) - held_keyboard_;
  }

  bool is_clock_running() const { return !is_paused_ && !awaits_first_move(); }
  Duration clock(v1::Seat seat) const { return clocks_[seat]; }
  Duration grace_left(v1::Seat seat, const Limits& limits, Time now) const;

  Deadline deadline(const MatchRecord& record, v1::Seat turn, const Limits& limits) const;

 private:
  Duration grace(const Limits& limits) const {
    return is_in_event_ && awaits_first_move() ? limits.event_grace() : limits.grace;
  }

  PerSeat<Time> away_since_;  // kNever while the seat is there.
  PerSeat<Duration> clocks_;
  Time prompted_at_;
  Duration held_keyboard_{};  // The time spent on this turn's earlier keys.
  bool is_paused_ = true;
  bool have_met_ = false;
  bool is_in_event_;  // Others are waiting for it, so first moves must come sooner.
  PerSeat<bool> is_excused_{true, true};
  PerSeat<bool> owes_first_move_;
};

}  // namespace ttt::server
