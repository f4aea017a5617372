// Follows calls and returns in a trace, to say which subroutine each instruction belongs to.
#pragma once

#include <vector>

#include "lc2/machine.hpp"

namespace lc2 {

class CallStack {
 public:
  explicit CallStack(Word start) : frames_{{start, start}}, next_pc_(start) {}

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

 private:
  struct Frame {
    Word routine;
    Word return_address;

    bool operator==(const Frame&) const = default;
  };

  void push(Frame frame);

  std::vector<Frame> frames_;
  Word next_pc_;
  bool is_entry_ = false;
};

}  // namespace lc2
