// A match's clocks, and the deadlines by which a seat forfeits.
#pragma once

#include <optional>

#include "model/limits.hpp"
#include "model/record.hpp"

namespace ttt::server {

struct Deadline {
  enum class Cause { kWaiting, kGrace, kIdle, kClock };

  Time at = kNever;
  Cause cause = Cause::kWaiting;
  std::optional<v1::Seat> loser;
};

class Timekeeper {
 public:
  // Both seats start away.
  Timekeeper(const TimeControl& clock, Time now);

  void arrive(v1::Seat seat, v1::Seat turn, Time now);
  void leave(v1::Seat seat, Time now) { away_since_[seat] = now; }
  // The seat is away because a node failed: its clock stands as at the last key until it is back.
  void excuse(v1::Seat seat, v1::Seat turn);
  bool is_away(v1::Seat seat) const { return away_since_[seat] != kNever; }
  bool have_met() const { return have_met_; }  // Both have been there at once, since it was loaded.

  // Counts every period afresh, since the time gone by was no player's doing: the match has only
  // now begun, or the server could not take moves. The clock waits for a mover who is away.
  void restart(v1::Seat turn, Time now);

  // How long the mover has taken over the next key.
  Duration thinking(Time now) const;
  void charge(v1::Seat seat, Duration thinking);
  // A key that keeps the keyboard, such as an invalid one, buys no time of either kind.
  void hand_over(v1::Seat from, v1::Seat to, const TimeControl& clock);
  // Gives back all that was charged, since the keys are to be played again.
  void rewind(const TimeControl& clock);
  void prompt(Time now) { prompted_at_ = now; }

  bool is_paused() const { return is_paused_; }
  Duration clock(v1::Seat seat) const { return clocks_[seat]; }
  Duration grace_left(v1::Seat seat, const Limits& limits, Time now) const;

  Deadline deadline(const MatchRecord& record, v1::Seat turn, const Limits& limits) const;

 private:
  PerSeat<Time> away_since_;  // kNever while there.
  PerSeat<Duration> clocks_;
  Time prompted_at_;
  Duration held_keyboard_{};  // Over this turn's earlier keys.
  bool is_paused_ = true;
  bool have_met_ = false;
  PerSeat<bool> is_excused_{true, true};
};

}  // namespace ttt::server
