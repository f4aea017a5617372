// Paces one thread's tables through the stages of a run. It does no I/O but through its World.
//
//   usually       kOpening ─> kPlaying ────────────────────────────> kStopping
//   with --hold   kOpening ─> kFirstMoves ─> kHolding ─> kPlayingOut
#pragma once

#include <deque>
#include <queue>

#include "load/table.hpp"
#include "load/visitors.hpp"

namespace ttt::load {

class Pacer final : Table::Conductor {
 public:
  static constexpr auto kTickPeriod = std::chrono::milliseconds(50);

  Pacer(const Plan& plan, const Referees& referees, World& world);

  void tick();  // The first of these starts the run.
  void wake();
  // Moves in flight are still answered and timed, and then each game is resigned.
  void interrupt();
  void stop_waiting();

  const Results& results() const { return results_; }
  std::string progress() const;

  std::function<void(std::size_t matches)> on_holding;
  // Is asked once its own matches are open, and then again until it returns true.
  std::function<bool()> are_all_open = [] { return true; };

 private:
  enum class Stage { kOpening, kPlaying, kFirstMoves, kHolding, kPlayingOut, kStopping, kFinished };
  using Sleeper = std::pair<Clock::time_point, Table*>;

  void on_ready(Table& table) override;
  void on_game_over(Table& table, const std::optional<Fault>& fault) override;
  void on_resting() override;

  std::size_t busy() const { return shared_.census.busy; }
  bool is_measuring() const;
  void think(Table& table);
  void advance();
  void open_tables(Clock::time_point now);
  void wake_tables(Clock::time_point now);
  void make_moves(Clock::time_point now);
  void next_stage(Clock::time_point now);
  void begin(Stage stage, Clock::time_point now);
  void end_warm_up(Clock::time_point now);
  void stop();
  void finish(Clock::time_point now);
  void wake_at(Clock::time_point time, Clock::time_point now);

  const Plan& plan_;
  World& world_;
  Results results_;
  Meter meter_{results_};
  Lines lines_;
  Table::Shared shared_;
  Visitors visitors_{plan_, lines_};
  std::deque<std::unique_ptr<Table>> tables_;
  std::size_t matches_opened_ = 0;
  std::deque<Table*> ready_;
  std::deque<Table*> held_;
  std::priority_queue<Sleeper, std::vector<Sleeper>, std::greater<>> thinking_;
  std::deque<Sleeper> failed_;  // Each starts another game in a moment.
  std::optional<Schedule> schedule_;
  std::mt19937_64 random_{plan_.seed + plan_.first_match};
  Stage stage_ = Stage::kOpening;
  std::uint64_t events_ = 0;
  Clock::time_point began_at_ = world_.now();
  Clock::time_point stage_ends_at_;
  std::optional<Clock::time_point> warm_at_;
  Clock::time_point last_event_at_ = began_at_;
  Clock::time_point alarm_at_ = Clock::time_point::max();
};

}  // namespace ttt::load
