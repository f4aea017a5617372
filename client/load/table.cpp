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

Table::Table(const Shared& shared, std::size_t index)
    : shared_(shared),
      viewers_(shared.plan.viewers_per_match()),
      game_(shared.plan.game_of(shared.plan.first_match + index)),
      random_(scramble(shared.plan.seed, shared.plan.first_match + index)) {
  for (std::size_t at = 0; at < viewers_.size(); ++at) {
    viewers_[at] = {.table = this, .line = (index * viewers_.size() + at) % shared.lines.size()};
  }
}

void Table::start_game() {
  referee_.reset();
  phase_ = Phase::kWaiting;
  viewers_behind_ = static_cast<std::uint32_t>(viewers_.size());
  v1::ClientFrame request;
  request.mutable_host()->set_token(client::make_token());
  request.mutable_host()->set_name("load");
  request.mutable_host()->set_game(game_);
  open(viewers_[0], std::move(request));
}

// The last game's channel is left only now, so that both requests share a packet.
void Table::open(Viewer& viewer, v1::ClientFrame request) {
  viewer.seen = 0;
  viewer.is_done = false;
  viewer.is_current = false;
  shared_.lines.open(viewer, std::move(request));
}

void Table::on_opened(Viewer& viewer, const v1::Opened& opened) {
  viewer.seat = opened.seat();
  if (&viewer != viewers_.data() || phase_ != Phase::kWaiting) return;
  seed_ = opened.has_seed() ? std::optional(static_cast<lc2::Word>(opened.seed())) : std::nullopt;
  const bool has_two_seats = !opened.invite().empty();
  if (has_two_seats) {
    v1::ClientFrame join;
    join.mutable_join()->set_token(client::make_token());
    join.mutable_join()->set_name("load");
    join.mutable_join()->set_invite(opened.invite());
    open(viewers_[1], std::move(join));
  }

  for (Viewer& spectator : std::span(viewers_).subspan(has_two_seats ? 2 : 1)) {
    v1::ClientFrame watch;
    watch.mutable_watch()->set_match(opened.match());
    open(spectator, std::move(watch));
  }
}

void Table::on_update(Viewer& viewer, std::string_view display, const v1::State* state) {
  if (viewer.is_done) return;
  if (!referee_) {
    referee_ = shared_.referees.choose(game_, seed_, display);
    shared_.results.checked_against.emplace(referee_->basis());
  }
  if (phase_ == Phase::kResigning) {
    if (state == nullptr || !state->has_outcome()) return;
    const bool has_resigned = state->outcome().reason() == v1::REASON_QUIT;
    return end_game(has_resigned ? std::nullopt : referee_->check_state(viewer.seen, *state));
  }
  if (const auto fault = referee_->check_display(viewer.seen, display)) return end_game(fault);
  viewer.seen += static_cast<std::uint32_t>(display.size());
  if (state == nullptr) return;
  if (state->outcome().reason() == v1::REASON_ABANDONED) {
    shared_.results.limits_hit.insert(
        "the server ended a match as abandoned; raise its --idle-time or --grace");
  }
  if (const auto fault = referee_->check_state(viewer.seen, *state)) return end_game(fault);

  if (viewer.is_current || !referee_->has_seen_last_key(viewer.seen, *state) ||
      state->phase() == v1::PHASE_WAITING) {
    return;
  }
  viewer.is_current = true;
  if (intended_at_ && viewers_[0].is_current && viewers_[1].is_current) {
    shared_.conductor.on_moved(*std::exchange(intended_at_, std::nullopt));
  }
  if (--viewers_behind_ == 0) carry_on();
}

void Table::on_refused(Viewer& viewer, const Fault& fault) {
  if (!viewer.is_done) end_game(fault);
}

void Table::carry_on() {
  if (referee_->is_over()) {
    ++shared_.results.games;
    end_game(std::nullopt);
  } else if (referee_->is_long_enough()) {
    ++shared_.results.games;
    give_up();
  } else if (const auto invalid = random_() % kKeysPerInvalidKey == 0
                                      ? referee_->pick_invalid_key(random_)
                                      : std::nullopt) {
    ++shared_.results.invalid_keys;
    press(*invalid);  // Off the schedule, and not timed.
  } else {
    phase_ = Phase::kReady;
    shared_.conductor.on_ready(*this);
  }
}

void Table::move(Clock::time_point intended_at) {
  intended_at_ = intended_at;
  client::Connection& connection = shared_.lines.of(mover());
  press(referee_->pick_key(random_));
  if (std::bernoulli_distribution(shared_.plan.drop_rate)(random_)) connection.drop();
}

void Table::press(char key) {
  shared_.lines.of(mover()).session().press(mover().channel, key);
  referee_->press(key);
  phase_ = Phase::kWaiting;
  for (Viewer& viewer : viewers_) viewer.is_current = false;
  viewers_behind_ = static_cast<std::uint32_t>(viewers_.size());
}

void Table::give_up() {
  phase_ = Phase::kResigning;
  shared_.lines.of(viewers_[0]).session().resign(viewers_[0].channel);
}

void Table::end_game(const std::optional<Fault>& fault) {
  const bool was_ready = is_ready();
  if (fault) give_up();  // So that the server is not left holding it.
  for (Viewer& viewer : viewers_) viewer.is_done = true;
  intended_at_.reset();
  phase_ = Phase::kIdle;
  shared_.conductor.on_game_over(*this, was_ready, fault);
}

}  // namespace ttt::load
