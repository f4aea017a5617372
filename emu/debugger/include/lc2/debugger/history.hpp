// What a debugger moves through: one run of a machine, any moment of which can be had again by
// replaying from a checkpoint.
#pragma once

#include <optional>
#include <string>

#include "lc2/call_stack.hpp"

namespace lc2::debugger {

// A count of instructions since the machine was switched on.
using Position = std::uint64_t;

inline constexpr Position kNoEnd = UINT64_MAX;

// If the machine wants a key there and the history has one, it has been given it.
struct Moment {
  static constexpr std::size_t kDisplayKept = 8 << 10;

  Position position() const { return machine.instructions(); }
  std::size_t bytes() const {
    return machine.bytes() + display.capacity() +
           calls.frames().capacity() * sizeof(CallStack::Frame);
  }
  bool operator==(const Moment&) const = default;

  Machine machine;
  CallStack calls{machine.registers().pc};
  std::size_t keys_taken = 0;
  Position last_key_at = 0;
  std::uint64_t bytes_printed = 0;
  std::string display;  // The last of those.
};

class History {
 public:
  virtual ~History() = default;

  // The last at or before that position. The start is always one.
  virtual Moment checkpoint(Position position) const = 0;
  virtual std::optional<char> key(std::size_t index) const = 0;
  virtual Position end() const = 0;

  // A run pauses at the first such place after `position`, for the history to keep or amend the
  // moment.
  virtual Position next_visit(Position /*position*/) const { return kNoEnd; }
  virtual void visit(Moment& /*moment*/) {}
};

}  // namespace lc2::debugger
