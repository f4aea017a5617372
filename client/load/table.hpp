// The players and spectators of one match, who play one checked game after another when told to.
// Each kind of table has its own way of getting seats; see seating.hpp.
#pragma once

#include <optional>
#include <random>
#include <vector>

#include "load/lines.hpp"
#include "load/plan.hpp"
#include "load/referee.hpp"

namespace ttt::load {

class Table {
 public:
  // Whoever paces the tables.
  class Conductor {
   public:
    // Everyone has seen the last key, so `move` may be called.
    virtual void on_ready(Table& table) = 0;
    // With no fault it was played out, or given up as asked.
    virtual void on_game_over(Table& table, const std::optional<Fault>& fault) = 0;
    // It has nothing to do until a player at another table has moved.
    virtual void on_resting() = 0;

   protected:
    ~Conductor() = default;
  };

  struct Census {
    std::size_t busy = 0;  // Tables that are waiting for the server.
    std::size_t moves_in_flight = 0;
    double matches = 0;  // A table that has one side of a match counts as a half.
  };

  struct Shared {
    const Plan& plan;
    const Referees& referees;
    World& world;
    Lines& lines;
    Results& results;
    Meter& meter;
    Conductor& conductor;
    Census census;
    bool is_stopping = false;
  };

  virtual ~Table() = default;
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  void start_game();
  void move(Clock::time_point intended_at);
  void give_up();
  // The run is over, and whatever is still unanswered has taken at least this long.
  void stop_waiting();

  bool is_ready() const { return phase_ == Phase::kReady; }
  bool is_in_game() const { return phase_ != Phase::kIdle; }
  bool is_busy() const { return phase_ >= Phase::kProgramsTurn; }
  bool has_moved() const { return has_moved_; }

  void on_opened(Viewer& viewer, const v1::Opened& opened);
  void on_update(Viewer& viewer, std::string_view display, const v1::State* state);
  void on_refused(const Fault& fault);
  void on_dropped(Viewer& viewer);
  virtual void on_place(const v1::Place& /*place*/) {}

 protected:
  // Who holds the other seat.
  enum class Opponent : std::uint8_t { kOurs, kProgram, kAnotherTable };

  Table(Shared& shared, std::size_t index, Opponent opponent, std::size_t spectators);

  // `was_played_out` is about the last game.
  virtual void ask_for_seats(bool was_played_out) = 0;
  virtual void on_seated(Viewer& /*player*/, const v1::Opened& /*opened*/) {}
  virtual void on_rematch(Viewer& /*player*/, const std::string& /*match*/) {}
  virtual void on_started() {}
  virtual void on_event() {}  // Its channel to an event has opened.

  void await_seats();
  void open(Viewer& viewer, v1::ClientFrame request);
  void bring_spectators(const std::string& match, std::size_t first_viewer);
  bool by_chance(double share) { return share > 0 && std::bernoulli_distribution(share)(random_); }

  Shared& shared_;
  std::vector<Viewer> viewers_;  // Our players, and then spectators.
  const std::string& game_;

 private:
  enum class Phase : std::uint8_t {
    kIdle,
    kReady,
    kAnotherTablesTurn,
    kProgramsTurn,
    kWaiting,  // For an answer, as is the next.
    kResigning
  };

  void enter(Phase next);
  std::span<Viewer> players() { return {viewers_.data(), opponent_ == Opponent::kOurs ? 2U : 1U}; }
  Viewer& mover();
  bool is_opponents_turn() const;
  void choose_referee(std::string_view opening);
  void follow_opponent(std::size_t offset, std::string_view display);
  std::optional<Fault> check(Viewer& viewer, std::string_view display, const v1::State* state);
  void time_move(Viewer& viewer);
  void finish_move();
  void press(char key);
  void note_key(char key);
  void carry_on();
  void end_game(const std::optional<Fault>& fault);

  std::unique_ptr<Referee> referee_;  // Once the game has shown how it opens.
  std::optional<lc2::Word> seed_;
  std::minstd_rand random_;
  Clock::time_point move_intended_at_;
  std::uint32_t viewers_behind_ = 0;
  std::uint32_t head_start_ = 0;  // Keys to press at once, before it keeps to the pace.
  Opponent opponent_;
  Phase phase_ = Phase::kIdle;
  bool is_move_in_flight_ = false;
  bool is_move_timed_ = false;
  bool has_moved_ = false;
  bool has_started_ = false;
  bool was_played_out_ = false;
};

}  // namespace ttt::load
