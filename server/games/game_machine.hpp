// The LC-2 that referees a match. A step runs from one key until the machine wants the next, and
// what it printed says who has the keyboard, or how the match ended.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lc2/call_stack.hpp"
#include "model/game.hpp"
#include "model/record.hpp"

namespace ttt::server {

struct Verdict {
  v1::Seat turn;
  std::optional<Outcome> outcome;
};

class GameMachine {
 public:
  // The machine starts in its first step, which needs no key. The record's game must outlive it.
  explicit GameMachine(const MatchRecord& record);

  void press(char key);

  // Runs the step for at most `instructions`. Returns nothing if it is not over yet.
  std::optional<Verdict> run(std::uint64_t instructions);

  // `trace` is like `run`, but far slower. It tells the watcher of each instruction, and of where
  // that instruction ran.
  using Watcher = std::function<void(const lc2::Executed&, const lc2::CallStack::Place&)>;
  std::optional<Verdict> trace(std::uint64_t instructions, const Watcher& watcher);

  // Copies the machine. Call it only between steps. The copy behaves the same from here on, but
  // does not hold what has been printed so far.
  GameMachine checkpoint();
  std::size_t bytes() const { return machine_.bytes() + display_.capacity(); }
  // How much `bytes` could grow by, if this much more were printed.
  std::size_t display_growth(std::size_t printed) const {
    const std::size_t needed = display_.size() + printed;
    return needed <= display_.capacity() ? 0 : 2 * needed - display_.capacity();
  }

  // As of the last whole step.
  std::string_view display() const { return {display_.data(), step_start_}; }
  v1::Seat turn() const { return turn_; }
  std::uint64_t instructions_shown() const { return instructions_before_step_; }

  std::uint64_t instructions() const { return machine_.instructions(); }
  const lc2::Machine& machine() const { return machine_; }
  const lc2::CallStack& calls() const { return calls_; }

 private:
  lc2::Budget budget_for(std::uint64_t instructions) const;
  std::optional<Verdict> verdict_on(lc2::Stop stop);
  std::optional<std::string> passed_budget() const;
  std::optional<Outcome> read_step(lc2::Stop stop);
  Outcome read_halt() const;
  Outcome fault(std::string_view what) const;

  const Game* game_;
  lc2::Machine machine_;
  lc2::CallStack calls_;
  std::string display_;
  std::size_t step_start_ = 0;
  std::uint64_t instructions_before_step_ = 0;
  v1::Seat turn_;
  bool reads_by_words_;  // As every match has since format 2.
  bool has_pressed_quit_ = false;
};

}  // namespace ttt::server
