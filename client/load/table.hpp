// Two players and their spectators, playing one checked game after another when told to.
#pragma once

#include <optional>
#include <random>
#include <vector>

#include "load/lines.hpp"
#include "load/plan.hpp"
#include "load/referee.hpp"

namespace ttt::load {

using client::Clock;

class Table {
 public:
  // Whoever paces the tables.
  class Conductor {
   public:
    // Everyone has seen the last key, so `move` may be called.
    virtual void on_ready(Table& table) = 0;
    virtual void on_moved(Clock::time_point intended_at) = 0;
    // With no fault it was played out, or given up as asked.
    virtual void on_game_over(Table& table, bool was_ready, const std::optional<Fault>& fault) = 0;

   protected:
    ~Conductor() = default;
  };

  struct Shared {
    const Plan& plan;
    const Referees& referees;
    Lines& lines;
    Results& results;
    Conductor& conductor;
  };

  Table(const Shared& shared, std::size_t index);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  void start_game();
  void move(Clock::time_point intended_at);
  void give_up();

  bool is_ready() const { return phase_ == Phase::kReady; }
  bool is_in_game() const { return phase_ != Phase::kIdle; }
  // Since when it has waited for the server to answer a move.
  std::optional<Clock::time_point> move_intended_at() const { return intended_at_; }

  void on_opened(Viewer& viewer, const v1::Opened& opened);
  void on_update(Viewer& viewer, std::string_view display, const v1::State* state);
  void on_refused(Viewer& viewer, const Fault& fault);

 private:
  enum class Phase : std::uint8_t { kIdle, kWaiting, kReady, kResigning };

  Viewer& mover() { return viewers_[referee_->mover() == viewers_[0].seat ? 0 : 1]; }
  void open(Viewer& viewer, v1::ClientFrame request);
  void press(char key);
  void carry_on();
  void end_game(const std::optional<Fault>& fault);

  const Shared& shared_;
  std::vector<Viewer> viewers_;  // The host, the other player if there is one, then spectators.
  const std::string& game_;
  std::unique_ptr<Referee> referee_;  // Once the game has shown how it opens.
  std::optional<lc2::Word> seed_;
  std::minstd_rand random_;
  std::optional<Clock::time_point> intended_at_;
  std::uint32_t viewers_behind_ = 0;
  Phase phase_ = Phase::kIdle;
};

}  // namespace ttt::load
