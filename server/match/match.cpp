#include "match/match.hpp"

#include <algorithm>

#include "ttt/names.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMostStepsListed = 1000;

// With no opponent to keep waiting, keys are limited only to bound the log.
constexpr std::uint32_t kMostKeysAlone = 1'000'000;

std::uint32_t to_ms(Duration duration) {
  return static_cast<std::uint32_t>(std::clamp<Duration::rep>(duration.count(), 0, UINT32_MAX));
}

}  // namespace

Match::Match(RecordPtr record, Time now)
    : record_(std::move(record)),
      guest_(*record_->game, record_->seed),
      time_(record_->clock, now) {}

void Match::replace(RecordPtr record, Time now) {
  record_ = std::move(record);
  restart_timers(now);
}

bool Match::run(std::uint64_t instructions, Time now) {
  const std::uint64_t stop_at = guest_.instructions() + instructions;
  while (steps_done_ < steps_.size()) {
    if (!is_in_step_) {
      steps_[steps_done_].seat = guest_.turn();
      guest_.press(steps_[steps_done_].key.key);
      is_in_step_ = true;
    }
    std::optional<Verdict> verdict = guest_.run(stop_at - guest_.instructions());
    if (!verdict) return false;
    finish_step(std::move(*verdict), now);
  }
  return true;
}

void Match::finish_step(Verdict verdict, Time now) {
  is_in_step_ = false;
  Step& step = steps_[steps_done_++];
  step.display_end = static_cast<std::uint32_t>(display().size());
  if (step.seat != v1::SEAT_UNSPECIFIED) {
    ++keys_used_[step.seat];
    time_.charge(step.seat, Duration(step.key.thinking_ms));
    time_.start_step(step.seat, verdict.turn, record_->clock, now);
  }
  if (!verdict.outcome) return;
  steps_.resize(steps_done_);  // No key can follow, even in a damaged log.
  if (!record_->outcome) record_ = with_outcome(std::move(*verdict.outcome));
}

std::optional<v1::ErrorCode> Match::objection_to(v1::Seat seat, std::uint32_t key_number,
                                                 char key) const {
  if (record_->outcome) return v1::ERROR_CODE_MATCH_OVER;
  if (record_->phase() == v1::PHASE_WAITING) return v1::ERROR_CODE_NOT_STARTED;
  if (seat != guest_.turn()) return v1::ERROR_CODE_NOT_YOUR_TURN;
  if (key_number != keys_used_[seat] + 1) return v1::ERROR_CODE_KEY_OUT_OF_ORDER;
  if (record_->game->ignored_keys.find(key) != std::string::npos) return v1::ERROR_CODE_KEY_IGNORED;
  return std::nullopt;
}

bool Match::is_out_of_keys(v1::Seat seat, const Limits& limits) const {
  return keys_used_[seat] >= (record_->has_opponents() ? limits.keys_per_seat : kMostKeysAlone);
}

LoggedKey Match::log_entry(char key, Time now) const {
  return {to_ms(time_.thinking(now)), key};
}

RecordPtr Match::joined_by(const Player& player) const {
  auto record = std::make_shared<MatchRecord>(*record_);
  record->players[record->game->seats.back()] = player;
  return record;
}

RecordPtr Match::ended(std::optional<v1::Seat> loser, v1::Reason reason, std::string detail) const {
  const bool has_winner = loser && record_->has_opponents();
  return with_outcome(
      {has_winner ? win_for(opponent_of(*loser)) : v1::RESULT_NONE, reason, std::move(detail)});
}

RecordPtr Match::with_outcome(Outcome outcome) const {
  auto record = std::make_shared<MatchRecord>(*record_);
  record->outcome = std::move(outcome);
  record->final_key_count = key_count();
  return record;
}

void Match::describe(const Limits& limits, Time now, v1::State& out) const {
  const bool is_playing = record_->phase() == v1::PHASE_PLAYING;
  out.set_phase(record_->phase());
  out.set_turn(is_playing ? guest_.turn() : v1::SEAT_UNSPECIFIED);
  out.set_clock_running(is_playing && record_->clock.initial_ms > 0 && !time_.is_paused());
  out.set_draws(record_->draws());
  if (record_->outcome) {
    server::describe(*record_->outcome, *out.mutable_outcome());
  } else {
    out.clear_outcome();
  }
  out.clear_players();
  for (const v1::Seat seat : kSeats) {
    if (record_->players[seat]) describe_player(seat, limits, now, *out.add_players());
  }
}

void Match::describe_player(v1::Seat seat, const Limits& limits, Time now, v1::Player& out) const {
  const bool is_playing = record_->phase() == v1::PHASE_PLAYING;
  const bool is_mover = seat == guest_.turn();
  const bool has_run_out =
      is_mover && record_->outcome && record_->outcome->reason == v1::REASON_CLOCK;
  out.set_seat(seat);
  out.set_name(record_->players[seat]->name);
  out.set_next_key(keys_used_[seat] + 1);
  out.set_wins(record_->wins(seat));
  out.set_away(time_.is_away(seat));
  if (!has_run_out) {
    out.set_clock_ms(
        to_ms(time_.clock(seat) - (is_playing && is_mover ? time_.thinking(now) : Duration())));
  }
  if (is_playing && record_->has_opponents() && time_.is_away(seat)) {
    out.set_forfeit_in_ms(to_ms(time_.grace_left(seat, limits, now)));
  }
}

void Match::describe_steps(std::uint32_t first, v1::StepList& out) const {
  out.set_first(first);
  out.set_total(steps_done_);
  for (std::size_t at = first; at < std::min<std::size_t>(steps_done_, first + kMostStepsListed);
       ++at) {
    v1::Step& step = *out.add_steps();
    step.set_display_end(steps_[at].display_end);
    step.set_seat(steps_[at].seat);
    step.set_key(static_cast<unsigned char>(steps_[at].key.key));
    step.set_thinking_ms(steps_[at].key.thinking_ms);
  }
}

}  // namespace ttt::server
