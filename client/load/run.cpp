// Paces the tables through the stages of a run:
//
//   usually       kOpening ─> kPlaying ────────────────────────────> kStopping
//   with --hold   kOpening ─> kFirstMoves ─> kHolding ─> kPlayingOut
#include "load/run.hpp"

#include <unistd.h>

#include <atomic>
#include <deque>
#include <future>
#include <queue>

#include <boost/asio/signal_set.hpp>
#include <fmt/format.h>

#include "load/meter.hpp"
#include "load/schedule.hpp"
#include "load/table.hpp"

namespace ttt::load {
namespace {

using namespace std::chrono_literals;

// So that opening passes no limit on a server's HTTP requests, and a million matches do not all ask
// at once.
constexpr std::size_t kMostConnecting = 200;
constexpr std::size_t kMostBusyInBulk = 2'000;

constexpr auto kTickPeriod = 50ms;
constexpr auto kShortestSleep = 100us;
constexpr auto kPauseAfterError = 500ms;
// How long the server may answer nothing at all before the run is given up.
constexpr auto kPatience = 60s;
constexpr auto kPatienceWhenStopping = 5s;

// `timeout` signals both its child and the child's group.
constexpr auto kEchoOfASignal = 100ms;

Clock::duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

// What the threads of one run share.
struct Crew {
  const Referees referees;
  std::atomic<std::uint32_t> yet_to_hold;
  std::atomic<std::size_t> matches_held = 0;
};

class Run final : Table::Conductor {
 public:
  Run(const Plan& plan, const client::Dialer& dialer, Crew& crew)
      : plan_(plan),
        crew_(crew),
        lines_(io_, dialer, plan.sockets(),
               std::max<std::size_t>(1, kMostConnecting / plan.threads), results_) {
    lines_.on_connected = [this] { advance(); };
    lines_.on_failed = [this] { stop(); };
  }

  Results run() {
    if (plan_.ramp_seconds > 0 && !plan_.hold_seconds) begin(Stage::kPlaying, began_at_);
    await_signal();
    tick();
    io_.run();
    if (shows_progress_) std::fputs("\r\x1B[K", stderr);
    return std::move(results_);
  }

 private:
  enum class Stage { kOpening, kPlaying, kFirstMoves, kHolding, kPlayingOut, kStopping };

  void on_ready(Table& table) override {
    ++events_;
    if (stage_ == Stage::kStopping) return table.give_up();
    ++resting_;
    if (stage_ == Stage::kPlaying && plan_.think_ms > 0) {
      think(table);
    } else {
      (stage_ == Stage::kFirstMoves ? held_ : ready_).push_back(&table);
    }
    advance();
  }

  void on_moved(Clock::time_point intended_at) override {
    if (is_measuring_) meter_.add_move(Clock::now() - intended_at);
  }

  void on_game_over(Table& table, bool was_ready, const std::optional<Fault>& fault) override {
    ++events_;
    --in_game_;
    if (was_ready) --resting_;
    if (fault) results_.add_error(fault->cause, fault->message);
    if (!plan_.hold_seconds && stage_ != Stage::kStopping) {
      fault ? sleeping_.emplace(Clock::now() + kPauseAfterError, &table) : start(table);
    }
    advance();
  }

  // Tables that are waiting for the server.
  std::size_t busy() const { return in_game_ - resting_; }

  void start(Table& table) {
    ++in_game_;
    table.start_game();
  }

  void think(Table& table) {
    const double seconds =
        plan_.think_ms / 1000 * std::uniform_real_distribution(0.5, 1.5)(random_);
    sleeping_.emplace(Clock::now() + from_seconds(seconds), &table);
  }

  // Does all that is due or has become possible.
  void advance() {
    const Clock::time_point now = Clock::now();
    if (stage_ == Stage::kPlaying && now >= stage_ends_at_) stop();
    if (stage_ != Stage::kStopping) {
      open_tables(now);
      wake_tables(now);
      make_moves(now);
    }
    const bool is_work_left = tables_.size() < plan_.matches || (is_measuring_ && !ready_.empty());
    if (busy() == 0 && (!is_work_left || stage_ == Stage::kStopping)) next_stage(now);
  }

  void open_tables(Clock::time_point now) {
    while (tables_.size() < plan_.matches && lines_.can_connect() &&
           (stage_ == Stage::kPlaying || busy() < kMostBusyInBulk)) {
      const auto due =
          began_at_ +
          from_seconds(plan_.ramp_seconds * static_cast<double>(tables_.size()) / plan_.matches);
      if (due > now) return wake_at(due, now);
      start(tables_.emplace_back(shared_, tables_.size()));
    }
  }

  void wake_tables(Clock::time_point now) {
    for (; !sleeping_.empty(); sleeping_.pop()) {
      const auto [due, table] = sleeping_.top();
      if (due > now) return wake_at(due, now);
      table->is_in_game() ? ready_.push_back(table) : start(*table);
    }
  }

  void make_moves(Clock::time_point now) {
    if (!is_measuring_) return;
    for (; !ready_.empty(); ready_.pop_front()) {
      if (stage_ != Stage::kPlaying && busy() >= kMostBusyInBulk) return;
      if (schedule_ && schedule_->next() > now) return wake_at(schedule_->next(), now);
      if (!ready_.front()->is_ready()) continue;  // Its game failed while it waited here.
      --resting_;
      ready_.front()->move(schedule_ ? schedule_->take() : now);
    }
  }

  // No table is waiting for the server.
  void next_stage(Clock::time_point now) {
    if (stage_ == Stage::kOpening) {
      begin(plan_.hold_seconds ? Stage::kFirstMoves : Stage::kPlaying, now);
      advance();
    } else if (stage_ == Stage::kFirstMoves) {
      stop_measuring(now);
      stage_ = Stage::kHolding;
      stage_ends_at_ = now + from_seconds(*plan_.hold_seconds);
      crew_.matches_held += in_game_;
      if (--crew_.yet_to_hold == 0) {
        fmt::print(stderr, "{}holding {}\n", isatty(STDERR_FILENO) != 0 ? "\r\x1B[K" : "",
                   crew_.matches_held.load());
      }
    } else if (stage_ == Stage::kHolding && (now >= stage_ends_at_ || in_game_ == 0)) {
      ready_.swap(held_);
      begin(Stage::kPlayingOut, now);
      advance();
    } else if (stage_ == Stage::kPlayingOut || stage_ == Stage::kStopping) {
      finish(now);
    }
  }

  void begin(Stage stage, Clock::time_point now) {
    stage_ = stage;
    stage_ends_at_ = now + from_seconds(plan_.duration_seconds);
    is_measuring_ = true;
    meter_.start(now);
    if (plan_.moves_per_second) {
      schedule_.emplace(now, *plan_.moves_per_second,
                        stage == Stage::kPlaying ? plan_.ramp_seconds : 0,
                        (plan_.thread + 0.5) / plan_.threads);
    }
    if (stage == Stage::kPlaying && plan_.think_ms > 0) {
      for (Table* table : std::exchange(ready_, {})) think(*table);
    }
  }

  // Moves in flight are still answered and timed; then each game is resigned.
  void stop() {
    const Stage last_stage = std::exchange(stage_, Stage::kStopping);
    if (last_stage == Stage::kStopping) return;
    const Clock::time_point now = Clock::now();
    meter_.stop_clock(now);
    while (last_stage == Stage::kPlaying && schedule_ &&
           schedule_->next() < std::min(now, stage_ends_at_)) {
      ++results_.unsent_moves;
      meter_.add_wait(now - schedule_->take());
    }
    for (Table& table : tables_) {
      if (table.is_ready()) table.give_up();
    }
    resting_ = 0;
    last_event_at_ = now;
    if (results_.errors.contains("connection")) finish(now);
  }

  void give_up_waiting(Clock::time_point now) {
    if (busy() > 0) {
      results_.add_error("no_answer",
                         fmt::format("{} matches were left waiting for the server", busy()));
    }
    stop();
    finish(now);
  }

  void stop_measuring(Clock::time_point now) {
    if (!std::exchange(is_measuring_, false)) return;
    meter_.stop_clock(now);
    meter_.flush();
  }

  void finish(Clock::time_point now) {
    if (io_.stopped()) return;
    for (const Table& table : tables_) {
      if (const auto since = table.move_intended_at()) meter_.add_wait(now - *since);
    }
    stop_measuring(now);
    io_.stop();
  }

  void wake_at(Clock::time_point time, Clock::time_point now) {
    time = std::max(time, now + kShortestSleep);
    if (time >= alarm_at_) return;
    alarm_.expires_at(alarm_at_ = time);
    alarm_.async_wait([this](boost::system::error_code error) {
      if (error) return;
      alarm_at_ = Clock::time_point::max();
      advance();
    });
  }

  void tick() {
    advance();
    const Clock::time_point now = Clock::now();
    meter_.tick(now);
    if (std::exchange(events_, 0) > 0 || busy() == 0) last_event_at_ = now;
    if (now - last_event_at_ > (stage_ == Stage::kStopping ? kPatienceWhenStopping : kPatience)) {
      give_up_waiting(now);
    }
    if (shows_progress_) show_progress();
    ticker_.expires_after(kTickPeriod);
    ticker_.async_wait([this](boost::system::error_code /*error*/) { tick(); });
  }

  void show_progress() {
    std::string line = fmt::format("{} of {} matches", in_game_, plan_.matches);
    if (is_measuring_ && !results_.samples.empty()) {
      const Sample& last = results_.samples.back();
      line = fmt::format("{:.1f} s  {}  {:.0f} moves/s  p99 {}", last.seconds, line,
                         last.moves_per_second, format_latency(last.p99_us));
    }
    line += fmt::format("  {} errors", results_.error_count());
    if (plan_.threads > 1) line += fmt::format("  (the first of {} threads)", plan_.threads);
    if (line != std::exchange(progress_, line)) fmt::print(stderr, "\r{}\x1B[K", line);
  }

  void await_signal() {
    signals_.async_wait([this](boost::system::error_code /*error*/, int /*signal_number*/) {
      await_signal();
      const Clock::time_point now = Clock::now();
      if (!std::exchange(results_.was_interrupted, true)) {
        interrupted_at_ = now;
        stop();
      } else if (now - interrupted_at_ > kEchoOfASignal) {
        give_up_waiting(now);
      }
    });
  }

  using Sleeper = std::pair<Clock::time_point, Table*>;

  const Plan& plan_;
  Crew& crew_;
  boost::asio::io_context io_{1};
  Results results_;
  Meter meter_{results_};
  Lines lines_;
  const Table::Shared shared_{plan_, crew_.referees, lines_, results_, *this};
  std::deque<Table> tables_;
  std::deque<Table*> ready_;
  std::deque<Table*> held_;
  std::priority_queue<Sleeper, std::vector<Sleeper>, std::greater<>> sleeping_;
  std::optional<Schedule> schedule_;
  std::mt19937_64 random_{plan_.seed + plan_.first_match};
  Stage stage_ = Stage::kOpening;
  bool is_measuring_ = false;
  std::size_t in_game_ = 0;
  std::size_t resting_ = 0;  // In a game, and waiting for us.
  std::uint64_t events_ = 0;
  Clock::time_point began_at_ = Clock::now();
  Clock::time_point stage_ends_at_;
  Clock::time_point interrupted_at_;
  Clock::time_point last_event_at_ = began_at_;
  Clock::time_point alarm_at_ = Clock::time_point::max();
  boost::asio::steady_timer alarm_{io_};
  boost::asio::steady_timer ticker_{io_};
  boost::asio::signal_set signals_{io_, SIGINT, SIGTERM};
  bool shows_progress_ = plan_.thread == 0 && isatty(STDERR_FILENO) != 0;
  std::string progress_;
};

Plan share_of(const Plan& plan, std::uint32_t thread) {
  const auto before = [&](std::uint64_t total, std::uint32_t index) {
    return static_cast<std::uint32_t>(total * index / plan.threads);
  };
  Plan share = plan;
  share.thread = thread;
  share.first_match = before(plan.matches, thread);
  share.matches = before(plan.matches, thread + 1) - share.first_match;
  share.connections = before(plan.connections, thread + 1) - before(plan.connections, thread);
  if (plan.moves_per_second)
    *share.moves_per_second *= static_cast<double>(share.matches) / plan.matches;
  return share;
}

}  // namespace

Results run(const Plan& plan, const client::Dialer& dialer) {
  Crew crew{Referees(plan), plan.threads};
  const auto run_share = [&](std::uint32_t thread) {
    const Plan share = share_of(plan, thread);
    return Run(share, dialer, crew).run();
  };
  std::vector<std::future<Results>> others;
  for (std::uint32_t thread = 1; thread < plan.threads; ++thread) {
    others.push_back(std::async(std::launch::async, run_share, thread));
  }
  Results results = run_share(0);
  for (std::future<Results>& other : others) results.add(other.get());
  return results;
}

}  // namespace ttt::load
