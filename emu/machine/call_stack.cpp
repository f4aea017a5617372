#include "lc2/call_stack.hpp"

#include <algorithm>
#include <utility>

namespace lc2 {

CallStack::Place CallStack::follow(const Executed& executed) {
  if (executed.address != next_pc_) push({executed.address, next_pc_});  // An interrupt.
  const Place place{frames_.back().routine, frames_.size() - 1, std::exchange(is_entry_, false)};
  next_pc_ = executed.registers.pc;

  const Opcode opcode = executed.instruction.opcode();
  const bool is_jump = opcode == Opcode::kJsr || opcode == Opcode::kJsrr;
  if (opcode == Opcode::kTrap || (is_jump && executed.instruction.links())) {
    push({next_pc_, static_cast<Word>(executed.address + 1)});
  } else if (opcode == Opcode::kRet || opcode == Opcode::kRti || opcode == Opcode::kJsrr) {
    // Programs return by any of these, and may skip callers; one that matches no call is a jump.
    const auto outermost = std::prev(frames_.rend());
    const auto call =
        std::ranges::find(frames_.rbegin(), outermost, next_pc_, &Frame::return_address);
    if (call != outermost) frames_.erase(std::prev(call.base()), frames_.end());
  }
  return place;
}

void CallStack::push(Frame frame) {
  constexpr std::size_t kDeepest = 64;  // Calls that never return must not pile up.
  if (frames_.size() > kDeepest) frames_.erase(frames_.begin() + 1);
  frames_.push_back(frame);
  is_entry_ = true;
}

}  // namespace lc2
