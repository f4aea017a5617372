#include "load/table.hpp"

#include <array>
#include <span>

#include <boost/container_hash/hash.hpp>

namespace ttt::load {
namespace {

constexpr unsigned kKeysPerInvalidKey = 50;

// Neighbouring seeds must not give related games, which they would if used as they are.
std::uint32_t scramble(std::uint64_t seed, std::uint64_t index) {
  return static_cast<std::uint32_t>(boost::hash_value(std::array{seed, index}));
}

}  // namespace

Table::Table(Shared& shared, std::size_t index, Opponent opponent, std::size_t spectators)
    : shared_(shared),
      viewers_((opponent == Opponent::kOurs ? 2 : 1) + spectators),
      game_(shared.plan.game_of(opponent == Opponent::kAnotherTable ? 0 : index)),
      random_(scramble(shared.plan.seed, index)),
      opponent_(opponent) {
  for (Viewer& viewer : viewers_) viewer = {.table = this, .line = shared.lines.take_next()};
}

void Table::enter(Phase next) {
  Census& census = shared_.census;
  const double share_of_match = opponent_ == Opponent::kAnotherTable ? 0.5 : 1;
  if (phase_ >= Phase::kWaiting)
    shared_.meter.stalls.end_wait(shared_.world.now(), census.moves_in_flight);
  if (is_busy()) --census.busy;
  if (is_in_game()) census.matches -= share_of_match;
  phase_ = next;
  if (is_in_game()) census.matches += share_of_match;
  if (is_busy()) ++census.busy;
  if (phase_ >= Phase::kWaiting) shared_.meter.stalls.begin_wait(shared_.world.now());
}

void Table::start_game() {
  ask_for_seats(std::exchange(was_played_out_, false));
}

void Table::await_seats() {
  referee_.reset();
  has_started_ = false;
  viewers_behind_ = static_cast<std::uint32_t>(viewers_.size());
  enter(Phase::kWaiting);
}

// The last game's channel is left only now, so that both requests share a packet.
void Table::open(Viewer& viewer, v1::ClientFrame request) {
  viewer.seen = 0;
  viewer.stage = Viewer::Stage::kAtMatch;
  viewer.is_current = viewer.awaits_move = false;
  shared_.lines.open(viewer, std::move(request));
}

void Table::bring_spectators(const std::string& match, std::size_t first_viewer) {
  for (Viewer& spectator : std::span(viewers_).subspan(first_viewer)) {
    v1::ClientFrame watch;
    watch.mutable_watch()->set_match(match);
    open(spectator, std::move(watch));
  }
}

void Table::on_opened(Viewer& viewer, const v1::Opened& opened) {
  if (viewer.stage == Viewer::Stage::kAtEvent) return on_event();
  viewer.seat = opened.seat();
  if (viewer.seat == v1::SEAT_UNSPECIFIED || phase_ != Phase::kWaiting) return;
  seed_ = opened.has_seed() ? std::optional(static_cast<lc2::Word>(opened.seed())) : std::nullopt;
  on_seated(viewer, opened);
}

void Table::choose_referee(std::string_view opening) {
  referee_ = shared_.referees.choose(game_, seed_, opening);
  shared_.results.checked_against.emplace(referee_->basis());
  // Otherwise every game would end at about the same time, and new ones would open in waves.
  const Plan& plan = shared_.plan;
  if (has_moved_ || opponent_ != Opponent::kOurs || plan.warm_up_seconds == 0 || plan.think_ms == 0)
    return;
  const auto draw = static_cast<std::uint32_t>(random_());
  head_start_ = draw % referee_->keys_to_come(random_);
}

void Table::on_update(Viewer& viewer, std::string_view display, const v1::State* state) {
  if (viewer.stage == Viewer::Stage::kOfferingRematch && state != nullptr &&
      !state->rematch().empty()) {
    return on_rematch(viewer, state->rematch());
  }
  if (viewer.stage != Viewer::Stage::kAtMatch) return;
  if (!referee_) choose_referee(display);
  // An opponent on another thread may have stopped before us.
  const bool may_be_resigned =
      phase_ == Phase::kResigning ||
      (opponent_ == Opponent::kAnotherTable && (shared_.is_stopping || shared_.plan.threads > 1));
  if (may_be_resigned && state != nullptr && state->outcome().reason() == v1::REASON_QUIT)
    return end_game(std::nullopt);
  if (const auto fault = check(viewer, display, state)) return end_game(fault);
  if (state == nullptr) return;
  if (phase_ == Phase::kResigning) return state->has_outcome() ? end_game(std::nullopt) : void();

  if (viewer.is_current || !referee_->has_seen_last_key(viewer.seen, *state) ||
      state->phase() == v1::PHASE_WAITING) {
    return;
  }
  viewer.is_current = true;
  time_move(viewer);
  if (--viewers_behind_ == 0) carry_on();
}

std::optional<Fault> Table::check(Viewer& viewer, std::string_view display,
                                  const v1::State* state) {
  follow_opponent(viewer.seen, display);
  if (auto fault = referee_->check_display(viewer.seen, display)) return fault;
  viewer.seen += static_cast<std::uint32_t>(display.size());
  if (state == nullptr) return std::nullopt;
  if (state->outcome().reason() == v1::REASON_ABANDONED) {
    shared_.results.limits_hit.insert(
        "the server ended a match as abandoned; raise its --idle-time or --grace");
  }
  return referee_->check_state(viewer.seen, *state);
}

bool Table::is_opponents_turn() const {
  return opponent_ != Opponent::kOurs && !referee_->is_over() &&
         referee_->mover() != viewers_[0].seat;
}

// An opponent that is not ours may make any legal move, and the display tells which it was.
void Table::follow_opponent(std::size_t offset, std::string_view display) {
  while (is_opponents_turn()) {
    const std::optional<char> key = referee_->key_echoed_in(offset, display);
    if (!key) return;
    note_key(*key);
  }
}

void Table::on_refused(const Fault& fault) {
  end_game(fault);
}

// The wait that follows is timed as resuming.
void Table::on_dropped(Viewer& viewer) {
  viewer.awaits_move = false;
  if (viewer.seat != v1::SEAT_UNSPECIFIED) is_move_timed_ = false;
}

void Table::time_move(Viewer& viewer) {
  if (std::exchange(viewer.awaits_move, false) && viewer.seat == v1::SEAT_UNSPECIFIED &&
      is_move_timed_) {
    shared_.meter.add(Timing::kSpectator, shared_.world.now() - move_intended_at_);
  }
  if (!is_move_in_flight_ || !std::ranges::all_of(players(), &Viewer::is_current)) return;
  ++shared_.results.moves;
  if (shared_.is_stopping && !shared_.plan.moves_per_second) ++shared_.results.late_moves;
  finish_move();
}

void Table::finish_move() {
  if (!std::exchange(is_move_in_flight_, false)) return;
  --shared_.census.moves_in_flight;
  if (is_move_timed_) shared_.meter.add(Timing::kMove, shared_.world.now() - move_intended_at_);
}

void Table::stop_waiting() {
  enter(Phase::kIdle);
  finish_move();
}

void Table::carry_on() {
  if (!std::exchange(has_started_, true)) on_started();
  if (referee_->is_over() || referee_->is_long_enough()) {
    // Of two tables at one match, only one counts it.
    if (opponent_ != Opponent::kAnotherTable || viewers_[0].seat == v1::SEAT_X)
      ++shared_.results.games;
    was_played_out_ = referee_->is_over();
    return was_played_out_ ? end_game(std::nullopt) : give_up();
  }
  if (shared_.is_stopping) return give_up();
  if (is_opponents_turn()) {
    enter(opponent_ == Opponent::kProgram ? Phase::kProgramsTurn : Phase::kAnotherTablesTurn);
    return shared_.conductor.on_resting();
  }
  // The next two kinds of key are off the schedule, and are not timed.
  if (head_start_ > 0) {
    --head_start_;
    return press(referee_->pick_key(random_));
  }
  if (random_() % kKeysPerInvalidKey == 0 && opponent_ != Opponent::kAnotherTable) {
    if (const std::optional<char> invalid = referee_->pick_invalid_key(random_)) {
      ++shared_.results.invalid_keys;
      return press(*invalid);
    }
  }
  enter(Phase::kReady);
  shared_.conductor.on_ready(*this);
}

Viewer& Table::mover() {
  return viewers_[referee_->mover() == viewers_[0].seat ? 0 : 1];
}

void Table::move(Clock::time_point intended_at) {
  move_intended_at_ = intended_at;
  has_moved_ = is_move_in_flight_ = true;
  ++shared_.census.moves_in_flight;
  is_move_timed_ = std::ranges::none_of(players(), &Viewer::is_dropped);
  for (Viewer& viewer : viewers_) viewer.awaits_move = !viewer.is_dropped;
  const std::size_t line = mover().line;
  press(referee_->pick_key(random_));
  if (std::bernoulli_distribution(shared_.plan.drop_rate)(random_)) shared_.lines.drop(line);
}

void Table::press(char key) {
  shared_.lines.session_of(mover()).press(mover().channel, key);
  note_key(key);
  enter(Phase::kWaiting);
}

void Table::note_key(char key) {
  referee_->press(key);
  for (Viewer& viewer : viewers_) viewer.is_current = false;
  viewers_behind_ = static_cast<std::uint32_t>(viewers_.size());
}

void Table::give_up() {
  enter(Phase::kResigning);
  const Viewer& player = viewers_[0];
  if (player.channel != 0) shared_.lines.session_of(player).resign(player.channel);
}

void Table::end_game(const std::optional<Fault>& fault) {
  if (fault) give_up();  // So that the server is not left holding it.
  for (Viewer& viewer : viewers_) {
    viewer.stage = Viewer::Stage::kDone;
    if (fault) shared_.lines.call_off(viewer);
  }
  head_start_ = 0;
  is_move_timed_ = false;
  stop_waiting();
  shared_.conductor.on_game_over(*this, fault);
}

}  // namespace ttt::load
