#include "match/match_state.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/assert.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMostStepsListed = 1000;

// With no opponent to keep waiting, keys are limited only to bound the log.
constexpr std::uint32_t kMostKeysAlone = 1'000'000;

// In instructions. Replaying that many takes about as long as tracing one step of `solo`.
constexpr std::uint64_t kCheckpointSpacing = 100'000;
constexpr std::uint64_t kInstructionsLikeAStep = 500;  // Even the shortest takes time to start.
constexpr std::size_t kMostCheckpointBytes = 4 << 20;

// What every match in memory takes, in its runner, its record and the lobby.
constexpr std::size_t kFixedBytes = 1536;

// Its image, its program, and a machine that may change every word of memory.
constexpr std::size_t kBytesOfUploadedPlayer =
    lc2::kMemoryWords * (2 * sizeof(lc2::Word) + sizeof(lc2::ChangedWord));

std::uint32_t to_ms(Time::duration time) {
  const Duration::rep count = std::chrono::duration_cast<Duration>(time).count();
  return static_cast<std::uint32_t>(std::clamp<Duration::rep>(count, 0, UINT32_MAX));
}

std::string explain(const End& order) {
  switch (order.cause) {
    case End::Cause::kOperator: return "the server's operator ended it";
    case End::Cause::kGaveWay: return "it had been left, and gave way to a new match";
    case End::Cause::kPlayerRemoved: return "the organiser removed one of its players";
    case End::Cause::kAbsence: break;
  }
  if (order.absent.x && order.absent.o) return "neither player turned up";
  return fmt::format("{} did not turn up", order.absent.x ? 'X' : 'O');
}

}  // namespace

MatchState::MatchState(RecordPtr record, Time now)
    : record_(std::move(record)), machine_(*record_), time_(*record_, now) {}

void MatchState::apply(const Change& change, Time now) {
  TTT_ASSERT(steps_done_ == steps_.size(), "a match changes only between steps");
  if (change.kind == Change::Kind::kKey) return steps_.push_back({change.key});
  record_ = change.record;
  restart_timers(now);
}

bool MatchState::hide() {
  const RecordPtr before = std::exchange(record_, hidden(record_));
  return record_ != before;
}

bool MatchState::label_as_bot(v1::Seat seat) {
  if (record_->outcome || record_->players[seat]->is_bot) return false;
  auto record = std::make_shared<MatchRecord>(*record_);
  record->players[seat]->is_bot = true;
  record_ = std::move(record);
  return true;
}

void MatchState::unload() {
  MatchState fresh(record_, {});
  fresh.time_ = time_;  // Its deadlines stand.
  fresh.time_.rewind(*record_);
  const GameMachine old = std::move(machine_);  // Assignment alone would keep the display's memory.
  *this = std::move(fresh);
}

void MatchState::load(std::span<const LoggedKey> keys) {
  is_replaying_ = true;
  steps_.reserve(1 + keys.size());
  for (const LoggedKey key : keys) steps_.push_back({key});
}

MatchState::Progress MatchState::run(std::uint64_t instructions, Time now) {
  while (steps_done_ < steps_.size()) {
    if (!is_in_step_) {
      steps_[steps_done_].seat = machine_.turn();
      machine_.press(steps_[steps_done_].key.key);
      is_in_step_ = true;
    }
    const std::uint64_t before = effort();
    std::optional<Verdict> verdict = machine_.run(instructions);
    if (!verdict) return Progress::kRunning;
    finish_step(*verdict, now);
    if (verdict->outcome) return end_with(std::move(*verdict->outcome));
    keep_checkpoint();
    instructions -= std::min(instructions, effort() - before);
    if (instructions == 0 && steps_done_ < steps_.size()) return Progress::kRunning;
  }
  if (!std::exchange(is_replaying_, false)) return Progress::kWaiting;
  const bool was_ended_by_game =
      record_->outcome && (record_->outcome->reason == v1::REASON_PLAYED ||
                           record_->outcome->reason == v1::REASON_FAULT);
  return was_ended_by_game || !is_log_possible() ? Progress::kContradicted : Progress::kWaiting;
}

void MatchState::finish_step(const Verdict& verdict, Time now) {
  is_in_step_ = false;
  Step& step = steps_[steps_done_++];
  step.display_end = static_cast<std::uint32_t>(display().size());
  if (step.seat == v1::SEAT_UNSPECIFIED) return;
  ++keys_used_[step.seat];
  if (time_.awaits_first_move()) first_timed_step_ = steps_done_;
  time_.charge(step.seat, Duration(step.key.thinking_ms));
  if (verdict.turn != step.seat) time_.hand_over(step.seat, verdict.turn, record_->clock);
  if (!is_replaying_) time_.prompt(now);
}

MatchState::Progress MatchState::end_with(Outcome outcome) {
  if (std::exchange(is_replaying_, false) && (steps_done_ < steps_.size() || !is_log_possible())) {
    return Progress::kContradicted;
  }
  if (const std::optional<Outcome>& stored = record_->outcome) {
    const bool is_same = stored->result == outcome.result && stored->reason == outcome.reason;
    return is_same ? Progress::kWaiting : Progress::kContradicted;
  }
  record_ = with_outcome(std::move(outcome));
  return Progress::kEndedByGame;
}

bool MatchState::is_log_possible() const {
  const bool has_begun = record_->has_opponents() || record_->game->seats.size() == 1;
  return std::ranges::all_of(std::span(steps_).subspan(1), [&](const Step& step) {
    return has_begun && record_->game->ignored_keys.find(step.key.key) == std::string::npos;
  });
}

void MatchState::keep_checkpoint() {
  const std::uint64_t progress = machine_.instructions() + steps_done_ * kInstructionsLikeAStep;
  if (progress < kCheckpointSpacing) return;
  if (!checkpoints_) {
    checkpoints_ =
        std::make_unique<lc2::Checkpoints<Checkpoint>>(kCheckpointSpacing, kMostCheckpointBytes);
  }
  if (checkpoints_->is_due(progress))
    checkpoints_->add(progress, {machine_.checkpoint(), steps_done_});
}

const MatchState::Checkpoint* MatchState::checkpoint_before(std::uint32_t step) const {
  if (!checkpoints_) return nullptr;
  return checkpoints_->latest([&](const Checkpoint& each) { return each.steps_done <= step; });
}

const MatchState::Checkpoint* MatchState::checkpoint_at(std::uint64_t instructions) const {
  if (!checkpoints_) return nullptr;
  return checkpoints_->latest(
      [&](const Checkpoint& each) { return each.machine.instructions() <= instructions; });
}

std::uint32_t MatchState::step_that_printed(std::uint32_t offset) const {
  const auto shown = std::span(steps_).first(steps_done_);
  return static_cast<std::uint32_t>(
      std::ranges::upper_bound(shown, offset, {}, &Step::display_end) - shown.begin());
}

std::size_t MatchState::bytes() const {
  return kFixedBytes + record_->game->own_bytes() + machine_.bytes() +
         record_->uploaded_players() * kBytesOfUploadedPlayer + steps_.capacity() * sizeof(Step) +
         (checkpoints_ ? checkpoints_->bytes() : 0);
}

// The machine may change all of its memory, and a checkpoint may then copy that. The display and
// the log each double when they are full.
std::size_t MatchState::most_growth() const {
  constexpr std::size_t kMostMachineBytes = lc2::kMemoryWords * sizeof(lc2::ChangedWord);
  const std::size_t most_printed = std::max<std::size_t>(
      record_->game->source.budgets.step_display_bytes, 2 * kSliceInstructions);
  const std::size_t log_growth =
      steps_.size() < steps_.capacity() ? 0 : steps_.size() * sizeof(Step);
  return 2 * kMostMachineBytes + sizeof(Checkpoint) + machine_.display_growth(most_printed) +
         log_growth;
}

std::optional<v1::ErrorCode> MatchState::objection_to(v1::Seat seat, std::uint32_t key_number,
                                                      char key) const {
  if (record_->outcome) return v1::ERROR_CODE_MATCH_OVER;
  if (record_->phase() == v1::PHASE_WAITING) return v1::ERROR_CODE_NOT_STARTED;
  if (seat != machine_.turn()) return v1::ERROR_CODE_NOT_YOUR_TURN;
  if (key_number != keys_used_[seat] + 1) return v1::ERROR_CODE_KEY_OUT_OF_ORDER;
  if (record_->game->ignored_keys.find(key) != std::string::npos) return v1::ERROR_CODE_KEY_IGNORED;
  return std::nullopt;
}

bool MatchState::is_out_of_keys(v1::Seat seat, const Limits& limits) const {
  return keys_used_[seat] >= (record_->has_opponents() ? limits.keys_per_seat : kMostKeysAlone);
}

Change MatchState::press(v1::Seat seat, char key, Time now) const {
  TTT_ASSERT(record_->phase() == v1::PHASE_PLAYING && seat == machine_.turn(),
             "only the seat in turn presses a key");
  TTT_ASSERT(keys_used_.x + keys_used_.o == key_count(), "a key follows the last one played");
  return {.kind = Change::Kind::kKey, .key = {to_ms(time_.thinking(now)), key}};
}

Change MatchState::join(const Player& player) const {
  TTT_ASSERT(record_->phase() == v1::PHASE_WAITING, "a seat is given only once");
  auto record = std::make_shared<MatchRecord>(*record_);
  record->players[record->game->seats.back()] = player;
  record->was_host_away = time_.is_away(record->game->seats.front());
  return {.kind = Change::Kind::kJoined, .record = std::move(record)};
}

Change MatchState::end(std::optional<v1::Seat> loser, v1::Reason reason, std::string detail) const {
  const bool has_winner = loser && record_->has_opponents();
  const v1::Result result = has_winner ? win_for(opponent_of(*loser)) : v1::RESULT_NONE;
  return {.kind = Change::Kind::kEnded,
          .record = with_outcome({result, reason, std::move(detail)})};
}

bool MatchState::may_call_off(v1::Seat seat, const Limits& limits, Time now) const {
  return time_.awaits_first_move() && seat != machine_.turn() && time_.call_off_at(limits) <= now;
}

Change MatchState::call_off() const {
  const v1::Seat late = machine_.turn();
  return end_before_first_moves(late, fmt::format("{} made no first move, so {} called it off",
                                                  name_of(late), name_of(opponent_of(late))));
}

Change MatchState::end_before_first_moves(std::optional<v1::Seat> late, std::string detail) const {
  Change change = end(std::nullopt, v1::REASON_ABANDONED, std::move(detail));
  for (const v1::Seat seat : kSeats) change.absent[seat] = seat == late || time_.is_away(seat);
  return change;
}

Change MatchState::end_for(const End& order) const {
  Change change = end(std::nullopt, v1::REASON_ABANDONED, explain(order));
  change.absent = order.absent;
  return change;
}

// Before format 3, this was the only case in which a deadline made nobody lose.
bool MatchState::has_never_begun() const {
  return record_->format < Format::kVersion03 && record_->was_host_away && !time_.have_met() &&
         keys_used_[record_->game->seats.front()] == 0;
}

Change MatchState::end_at(const Deadline& deadline) const {
  using enum Deadline::Cause;
  if (has_never_begun()) {
    return end(std::nullopt, v1::REASON_ABANDONED, "its players were never there together");
  }
  if (deadline.cause == kClock) return end(deadline.seat, v1::REASON_CLOCK, "");
  const std::string_view who = deadline.seat ? name_of(*deadline.seat) : "everyone";
  std::string detail = "nobody played for too long";
  if (deadline.cause == kGrace) detail = fmt::format("{} stayed away too long", who);
  if (deadline.cause == kIdle) detail = fmt::format("{} took too long to move", who);
  if (deadline.cause == kFirstMove) detail = fmt::format("{} made no first move in time", who);
  if (time_.awaits_first_move()) return end_before_first_moves(deadline.seat, std::move(detail));
  return end(deadline.seat, v1::REASON_ABANDONED, std::move(detail));
}

RecordPtr MatchState::with_outcome(Outcome outcome) const {
  TTT_ASSERT(!record_->outcome, "a match ends only once");
  auto record = std::make_shared<MatchRecord>(*record_);
  record->outcome = std::move(outcome);
  record->final_key_count = key_count();
  if (record->was_cancelled()) record->is_listed = false;
  return record;
}

void MatchState::describe(const Limits& limits, Time now, v1::State& out) const {
  const bool is_playing = record_->phase() == v1::PHASE_PLAYING;
  out.set_phase(record_->phase());
  out.set_turn(is_playing ? machine_.turn() : v1::SEAT_UNSPECIFIED);
  out.set_clock_running(is_playing && record_->clock.initial_ms > 0 && time_.is_clock_running());
  if (is_playing && time_.awaits_first_move() && !record_->is_program(machine_.turn())) {
    out.mutable_first_move()->set_left_ms(to_ms(deadline(limits).at - now));
    out.mutable_first_move()->set_call_off_in_ms(to_ms(time_.call_off_at(limits) - now));
  } else {
    out.clear_first_move();
  }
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

void MatchState::describe_player(v1::Seat seat, const Limits& limits, Time now,
                                 v1::Player& out) const {
  const bool is_playing = record_->phase() == v1::PHASE_PLAYING;
  const bool is_mover = seat == machine_.turn();
  const bool has_run_out =
      is_mover && record_->outcome && record_->outcome->reason == v1::REASON_CLOCK;
  out.set_seat(seat);
  out.set_name(record_->players[seat]->name);
  out.set_next_key(keys_used_[seat] + 1);
  out.set_wins(record_->wins(seat));
  if (record_->players[seat]->is_bot) out.set_bot(true);
  if (const Tag tag = record_->players[seat]->tag; tag != Tag::kNone) out.set_tag(to_string(tag));
  out.set_away(time_.is_away(seat));
  if (!has_run_out) {
    const bool is_running = is_playing && is_mover && time_.is_clock_running();
    out.set_clock_ms(to_ms(time_.clock(seat) - (is_running ? time_.thinking(now) : Duration())));
  }
  if (is_playing && record_->has_opponents() && time_.is_away(seat)) {
    out.set_forfeit_in_ms(to_ms(time_.grace_left(seat, limits, now)));
    out.set_reconnecting(time_.is_excused(seat) && !time_.awaits_first_move());
  }
}

void MatchState::describe_steps(std::uint32_t first, v1::StepList& out) const {
  out.set_first(first);
  out.set_total(steps_done_);
  out.set_first_timed_step(first_timed_step_);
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
