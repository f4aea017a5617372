// The one hook that debuggers use. A run goes at full speed between the places that a probe names,
// and at each of them the probe may stop it.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "lc2/machine.hpp"

namespace lc2 {

// The machine in the middle of a run.
struct Sight {
  const Processor& processor;
  std::span<const Word> memory;
  std::optional<ChangedWord> overwritten;  // After a store: the word as it was.
};

struct Probe {
  // It looks when the PC comes to one of these, but not as a run begins.
  std::vector<Word> reached;
  std::vector<Word> stored;                       // And after a store to one of these.
  std::function<bool(const Sight&)> should_stop;  // It must not run any machine itself.
};

}  // namespace lc2
