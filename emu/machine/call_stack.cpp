#include "lc2/call_stack.hpp"

#include <algorithm>
#include <utility>

namespace lc2 {

CallStack::Place CallStack::follow(const Executed& executed) {
  begin_run(executed.address);
  const Place place{frames_.back().routine, frames_.size() - 1, std::exchange(is_entry_, false)};
  next_pc_ = executed.registers.pc;

  const Opcode opcode = executed.instruction.opcode();
  const bool is_jump = opcode == Opcode::kJsr || opcode == Opcode::kJsrr;
  if (opcode == Opcode::kTrap || (is_jump && executed.instruction.links())) {
    call(next_pc_, static_cast<Word>(executed.address + 1));
  } else if (opcode == Opcode::kRet || opcode == Opcode::kRti || opcode == Opcode::kJsrr) {
    jump_through_register(next_pc_);
  }
  return place;
}

void CallStack::begin_run(Word pc) {
  if (pc != next_pc_) push({pc, std::exchange(next_pc_, pc)});  // An interrupt.
}

// Programs return by any such jump, and may skip callers. One that matches no call is only a jump.
void CallStack::jump_through_register(Word target) {
  const auto outermost = std::prev(frames_.rend());
  const auto call = std::ranges::find(frames_.rbegin(), outermost, target, &Frame::return_address);
  if (call != outermost) frames_.erase(std::prev(call.base()), frames_.end());
}

void CallStack::end_run(Word pc, bool was_last_a_call) {
  next_pc_ = pc;
  is_entry_ = was_last_a_call;
}

void CallStack::push(Frame frame) {
  if (frames_.size() > deepest_) frames_.erase(frames_.begin() + 1);
  frames_.push_back(frame);
  is_entry_ = true;
}

}  // namespace lc2
