// Finds that a machine can never again print, read or halt. The verdict is certain: it is given
// only once a copy has come back to the very same state, with none of those on the way. A loop that
// takes longer to come round is found later, and one of billions of instructions perhaps never.
#pragma once

#include "lc2/machine.hpp"

namespace lc2::debugger {

class LoopFinder {
 public:
  explicit LoopFinder(const Machine& machine) : start_(machine.instructions()) {}

  // How far to run before asking again. Looking then adds about a hundredth to the time.
  std::uint64_t slice(const Machine& machine) const;
  bool is_stuck(const Machine& machine);

 private:
  std::uint64_t start_;
  std::uint64_t next_long_look_ = 4'096;  // In instructions since the start.
};

}  // namespace lc2::debugger
