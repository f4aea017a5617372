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

 private:
  struct Frame {
    Word routine;
    Word return_address;
  };

  void push(Frame frame);

  std::vector<Frame> frames_;
  Word next_pc_;
  bool is_entry_ = false;
};

}  // namespace lc2
