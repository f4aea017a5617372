#include "load/pacer.hpp"

#include <fmt/format.h>

#include "load/seating.hpp"

namespace ttt::load {
namespace {

using namespace std::chrono_literals;

// So that opening passes no limit on a server's HTTP requests, and a million matches do not all ask
// at once.
constexpr std::size_t kMostConnecting = 200;
constexpr std::size_t kMostBusyInBulk = 2'000;

constexpr auto kShortestSleep = 100us;
constexpr auto kPauseAfterError = 500ms;
// How long the server may answer nothing at all before the run is given up.
constexpr auto kPatience = 60s;
constexpr auto kPatienceWhenStopping = 5s;
constexpr auto kPatienceWithoutConnection = 300ms;

// In mean pauses. Someone who is come upon at a random moment is more likely to be in a long pause
// than in a short one, and is at a random point of it.
double rest_of_a_pause(std::mt19937_64& random) {
  const double pause = std::sqrt(std::uniform_real_distribution(0.5 * 0.5, 1.5 * 1.5)(random));
  return std::uniform_real_distribution(0.0, pause)(random);
}

}  // namespace

Pacer::Pacer(const Plan& plan, const Referees& referees, World& world)
    : plan_(plan),
      world_(world),
      lines_(world, plan.sockets(), std::max<std::size_t>(1, kMostConnecting / plan.threads),
             results_, meter_),
      shared_{plan, referees, world, lines_, results_, meter_, *this} {
  lines_.on_connected = [this] { advance(); };
  lines_.on_failed = [this] { stop(); };
  if (plan.ramp_seconds > 0 && !plan.hold_seconds) begin(Stage::kPlaying, began_at_);
}

void Pacer::on_ready(Table& table) {
  ++events_;
  if (stage_ == Stage::kPlaying) {
    think(table);
  } else {
    (stage_ == Stage::kFirstMoves ? held_ : ready_).push_back(&table);
  }
  advance();
}

void Pacer::on_game_over(Table& table, const std::optional<Fault>& fault) {
  ++events_;
  if (fault) results_.add_error(fault->cause, fault->message);
  if (fault && plan_.stops_at_error) stop();
  if (!plan_.hold_seconds && stage_ < Stage::kStopping) {
    if (fault) {
      failed_.emplace_back(world_.now() + kPauseAfterError, &table);
    } else {
      table.start_game();
    }
  }
  advance();
}

void Pacer::on_resting() {
  ++events_;
  advance();
}

bool Pacer::is_measuring() const {
  return stage_ == Stage::kPlaying || stage_ == Stage::kFirstMoves || stage_ == Stage::kPlayingOut;
}

// A table's first pause is cut short, so that the load is steady from the start. With a rate, the
// schedule spreads the first moves out instead.
void Pacer::think(Table& table) {
  if (plan_.think_ms == 0 || (schedule_ && !table.has_moved())) return ready_.push_back(&table);
  const double pause = table.has_moved() ? std::uniform_real_distribution(0.5, 1.5)(random_)
                                         : rest_of_a_pause(random_);
  thinking_.emplace(world_.now() + from_seconds(pause * plan_.think_ms / 1000), &table);
}

// Does all that is due or has become possible.
void Pacer::advance() {
  const Clock::time_point now = world_.now();
  if (warm_at_ && now >= *warm_at_) end_warm_up(now);
  if (stage_ == Stage::kPlaying && now >= stage_ends_at_) stop();
  if (stage_ < Stage::kStopping) {
    open_tables(now);
    wake_tables(now);
    make_moves(now);
    wake_at(visitors_.advance(now), now);
  }
  const bool is_work_left = matches_opened_ < plan_.matches || (is_measuring() && !ready_.empty());
  if (busy() == 0 && (!is_work_left || stage_ == Stage::kStopping)) next_stage(now);
}

void Pacer::open_tables(Clock::time_point now) {
  while (matches_opened_ < plan_.matches && lines_.can_connect() &&
         (stage_ == Stage::kPlaying || busy() < kMostBusyInBulk)) {
    const auto due = began_at_ + from_seconds(plan_.ramp_seconds *
                                              static_cast<double>(matches_opened_) / plan_.matches);
    if (due > now) return wake_at(due, now);
    tables_.emplace_back(make_table(shared_, plan_.first_match + matches_opened_++))->start_game();
  }
}

void Pacer::wake_tables(Clock::time_point now) {
  for (; !failed_.empty() && failed_.front().first <= now; failed_.pop_front())
    failed_.front().second->start_game();
  for (; !thinking_.empty(); thinking_.pop()) {
    const auto [due, table] = thinking_.top();
    if (due > now) return wake_at(due, now);
    // A move that fell due while everyone was thinking waited for us, and not for the server.
    for (; schedule_ && ready_.empty() && schedule_->next() < due; schedule_->take())
      ++results_.unsent_moves;
    ready_.push_back(table);
  }
}

void Pacer::make_moves(Clock::time_point now) {
  if (!is_measuring()) return;
  for (; !ready_.empty(); ready_.pop_front()) {
    if (stage_ != Stage::kPlaying && busy() >= kMostBusyInBulk) return;
    if (schedule_ && schedule_->next() > now) return wake_at(schedule_->next(), now);
    if (!ready_.front()->is_ready()) continue;  // Its game failed while it waited here.
    ready_.front()->move(schedule_ ? schedule_->take() : now);
  }
}

// No table is waiting for the server.
void Pacer::next_stage(Clock::time_point now) {
  if (stage_ == Stage::kOpening) {
    if (!are_all_open()) return wake_at(now + 1ms, now);
    begin(plan_.hold_seconds ? Stage::kFirstMoves : Stage::kPlaying, now);
    advance();
  } else if (stage_ == Stage::kFirstMoves) {
    meter_.stop_clock(now);
    stage_ = Stage::kHolding;
    stage_ends_at_ = now + from_seconds(*plan_.hold_seconds);
    if (on_holding) on_holding(static_cast<std::size_t>(shared_.census.matches));
  } else if (stage_ == Stage::kHolding && (now >= stage_ends_at_ || shared_.census.matches == 0)) {
    ready_.swap(held_);
    begin(Stage::kPlayingOut, now);
    advance();
  } else if (stage_ == Stage::kPlayingOut || stage_ == Stage::kStopping) {
    finish(now);
  }
}

void Pacer::begin(Stage stage, Clock::time_point now) {
  stage_ = stage;
  stage_ends_at_ = now + from_seconds(plan_.warm_up_seconds + plan_.duration_seconds);
  meter_.start(now);
  if (plan_.moves_per_second) {
    schedule_.emplace(now, *plan_.moves_per_second,
                      stage == Stage::kPlaying ? plan_.ramp_seconds : 0,
                      (plan_.thread + 0.5) / plan_.threads);
  }
  if (stage != Stage::kPlaying) return;
  if (plan_.warm_up_seconds > 0) warm_at_ = now + from_seconds(plan_.warm_up_seconds);
  for (Table* table : std::exchange(ready_, {})) think(*table);
  visitors_.begin(now);
  for (std::size_t entrant = 0; entrant < plan_.mix.entrants; ++entrant)
    tables_.emplace_back(make_entrant(shared_, random_()))->start_game();
}

void Pacer::end_warm_up(Clock::time_point now) {
  warm_at_.reset();
  meter_.end_warm_up(now);
}

void Pacer::interrupt() {
  results_.was_interrupted = true;
  stop();
}

void Pacer::stop() {
  if (stage_ >= Stage::kStopping) return;
  const Stage last_stage = std::exchange(stage_, Stage::kStopping);
  shared_.is_stopping = true;
  const Clock::time_point now = world_.now();
  if (warm_at_) end_warm_up(now);
  meter_.stop_clock(now);
  while (last_stage == Stage::kPlaying && schedule_ &&
         schedule_->next() < std::min(now, stage_ends_at_)) {
    ++results_.unsent_moves;
    const Clock::time_point due = schedule_->take();
    if (thinking_.empty()) meter_.add(Timing::kMove, now - due);
  }
  for (const auto& table : tables_) {
    if (table->is_in_game() && !table->is_busy()) table->give_up();
  }
  last_event_at_ = now;
}

void Pacer::stop_waiting() {
  if (busy() > 0 && !results_.errors.contains("connection")) {
    results_.add_error("no_answer",
                       fmt::format("{} matches were left waiting for the server", busy()));
  }
  stop();
  finish(world_.now());
}

void Pacer::finish(Clock::time_point now) {
  if (std::exchange(stage_, Stage::kFinished) == Stage::kFinished) return;
  for (const auto& table : tables_) table->stop_waiting();
  lines_.stop_waiting();
  meter_.stop_clock(now);
  meter_.flush();
  meter_.stalls.account_for(plan_, results_);
  world_.finish();
}

void Pacer::wake_at(Clock::time_point time, Clock::time_point now) {
  time = std::max(time, now + kShortestSleep);
  if (time < alarm_at_) world_.wake_at(alarm_at_ = time);
}

void Pacer::wake() {
  alarm_at_ = Clock::time_point::max();
  advance();
}

void Pacer::tick() {
  advance();
  const Clock::time_point now = world_.now();
  meter_.tick(now, shared_.census.matches);
  if (std::exchange(events_, 0) > 0 || busy() == 0) last_event_at_ = now;
  Clock::duration patience = stage_ == Stage::kStopping ? kPatienceWhenStopping : kPatience;
  if (results_.errors.contains("connection")) patience = kPatienceWithoutConnection;
  if (now - last_event_at_ > patience) stop_waiting();
}

std::string Pacer::progress() const {
  std::string line = fmt::format("{:.0f} of {} matches", shared_.census.matches,
                                 plan_.matches + plan_.mix.entrants / 2);
  if (is_measuring() && !results_.samples.empty()) {
    const Sample& last = results_.samples.back();
    const std::string end =
        plan_.hold_seconds
            ? ""
            : fmt::format(" of {:g} s", warm_at_ ? plan_.warm_up_seconds : plan_.duration_seconds);
    line = fmt::format("{}{:.1f} s{}  {}  {:.0f} moves/s{}", warm_at_ ? "warming up, " : "",
                       last.seconds, end, line, last.moves_per_second,
                       last.p99_us > 0 ? "  p99 " + format_latency(last.p99_us) : "");
  }
  line += fmt::format("  {} errors", results_.error_count());
  return plan_.threads > 1 ? fmt::format("{}  (the first of {} threads)", line, plan_.threads)
                           : line;
}

}  // namespace ttt::load
