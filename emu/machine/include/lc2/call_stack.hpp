// Follows calls and returns in a trace, to say which subroutine each instruction belongs to.
#pragma once

#include <vector>

#include "lc2/machine.hpp"

namespace lc2 {

class CallStack {
 public:
  explicit CallStack(Word start) : frames_{{start, start}}, next_pc_(start) {}

  struct Frame {
    Word routine;
    Word return_address;

    bool operator==(const Frame&) const = default;
  };

  struct Place {
    Word routine;  // Where it was entered.
    std::size_t depth;
    bool is_entry;  // This is the first instruction of a call.
  };

  // Takes every instruction in turn, and returns where that one ran.
  Place follow(const Executed& executed);

  // In place of that, for a run of instructions of which only the calls and returns are told.
  void begin_run(Word pc);
  void call(Word routine, Word return_address) { push({routine, return_address}); }
  void jump_through_register(Word target);
  void end_run(Word pc, bool was_last_a_call);

  bool operator==(const CallStack&) const = default;

  // The outermost first. It stands for the program's start, and is never returned from.
  const std::vector<Frame>& frames() const { return frames_; }
  std::size_t depth() const { return frames_.size() - 1; }
  bool is_at_entry() const { return is_entry_; }

  // Calls that never return must not pile up, so past this depth the outermost are forgotten.
  void set_deepest(std::uint16_t depth) { deepest_ = depth; }

 private:
  void push(Frame frame);

  std::vector<Frame> frames_;
  Word next_pc_;
  std::uint16_t deepest_ = 64;
  bool is_entry_ = false;
};

}  // namespace lc2
