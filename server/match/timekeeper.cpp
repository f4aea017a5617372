#include "match/timekeeper.hpp"

#include <algorithm>

namespace ttt::server {

using std::chrono::duration_cast;

Timekeeper::Timekeeper(const MatchRecord& record, Time now)
    : away_since_{now, now}, prompted_at_(now), is_in_event_(record.event() != Id::kNone) {
  for (const v1::Seat seat : kSeats) {
    // It stays excused, since it never arrives. That is what stops the time in its turn.
    if (record.is_program(seat)) away_since_[seat] = kNever;
  }
  rewind(record);
}

void Timekeeper::arrive(v1::Seat seat, v1::Seat turn, Time now) {
  away_since_[seat] = kNever;
  is_excused_[seat] = false;
  have_met_ |= !is_away(v1::SEAT_X) && !is_away(v1::SEAT_O);
  if (is_paused_ && seat == turn) {
    is_paused_ = false;
    prompted_at_ = now;
  }
}

void Timekeeper::excuse(v1::Seat seat, v1::Seat turn) {
  is_excused_[seat] = true;
  is_paused_ |= seat == turn;
}

void Timekeeper::restart(v1::Seat turn, Time now) {
  for (const v1::Seat seat : kSeats) {
    if (is_away(seat)) away_since_[seat] = now;
  }
  prompted_at_ = now;
  held_keyboard_ = {};
  is_paused_ = is_away(turn) || is_excused_[turn];
}

Duration Timekeeper::thinking(Time now) const {
  return is_paused_ ? Duration() : duration_cast<Duration>(now - prompted_at_);
}

void Timekeeper::charge(v1::Seat seat, Duration thinking) {
  if (!awaits_first_move()) clocks_[seat] -= std::min(thinking, clocks_[seat]);
  held_keyboard_ += thinking;
}

void Timekeeper::hand_over(v1::Seat from, v1::Seat to, const TimeControl& clock) {
  is_paused_ = is_excused_[to];
  if (!awaits_first_move()) clocks_[from] += Duration(clock.increment_ms);
  owes_first_move_[from] = false;
  held_keyboard_ = {};
}

void Timekeeper::rewind(const MatchRecord& record) {
  const bool has_first_moves = record.format >= Format::kVersion03 && record.game->seats.size() > 1;
  for (const v1::Seat seat : kSeats)
    owes_first_move_[seat] = has_first_moves && !record.is_program(seat);
  clocks_ = {Duration(record.clock.initial_ms), Duration(record.clock.initial_ms)};
  held_keyboard_ = {};
}

Duration Timekeeper::grace_left(v1::Seat seat, const Limits& limits, Time now) const {
  return std::max(Duration(), grace(limits) - duration_cast<Duration>(now - away_since_[seat]));
}

Deadline Timekeeper::deadline(const MatchRecord& record, v1::Seat turn,
                              const Limits& limits) const {
  using enum Deadline::Cause;
  if (record.outcome) return {};

  if (!record.has_opponents()) {
    // An invite outlasts its host's connection. A seat that waits for anyone does not.
    const v1::Seat first = record.game->seats.front();
    if (record.waits_for_anyone() && is_away(first)) {
      return {away_since_[first] + limits.grace, kGrace};
    }
    return {prompted_at_ + limits.waiting_time, kWaiting};
  }

  Deadline earliest;
  const auto consider = [&](Deadline other) {
    if (other.at < earliest.at) earliest = other;
  };
  if (is_away(v1::SEAT_X) && away_since_.x == away_since_.o) {
    consider({away_since_.x + grace(limits), kGrace});  // Neither came, so neither wins.
  }
  for (const v1::Seat seat : kSeats) {
    if (is_away(seat)) consider({away_since_[seat] + grace(limits), kGrace, seat});
  }
  if (is_paused_) return earliest;
  const bool has_clock = record.clock.initial_ms > 0;
  if (awaits_first_move()) {
    Duration allowed = has_clock ? std::max(clocks_[turn], limits.grace) : limits.idle_time;
    if (is_in_event_) allowed = limits.event_grace();
    consider({prompted_at_ + allowed - held_keyboard_, kFirstMove, turn});
  } else {
    if (has_clock) consider({prompted_at_ + clocks_[turn], kClock, turn});
    consider({prompted_at_ + limits.idle_time - held_keyboard_, kIdle, turn});
  }
  return earliest;
}

}  // namespace ttt::server
