// An instruction decoded once, ready to run many times.
#pragma once

#include <cstdint>

#include "lc2/isa.hpp"

namespace lc2 {

struct FastCore;
struct Operation;

// Runs an operation and goes on to the next. `last` is the value that set the condition code.
using Handler = void (*)(FastCore& core, const Operation* operation, Word last, int fuel);

// A handler runs up to this many neighbouring operations.
inline constexpr Word kMostFused = 6;

// The handler of a word that has not been decoded, or has changed since.
void decode_and_run(FastCore& core, const Operation* operation, Word last, int fuel);

struct Operation {
  Handler run = decode_and_run;
  std::uint8_t first = 0;  // As in Instruction.
  std::uint8_t second = 0;
  Word value = 0;  // An immediate, an index, a whole address or a third register.
  // Any set of conditions is one range of values, wrapping round. A branch is taken within it.
  Word lowest = 0;
  Word span = 0;
};

}  // namespace lc2
