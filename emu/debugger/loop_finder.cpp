#include "lc2/debugger/loop_finder.hpp"

#include <algorithm>

#include "lc2/probe.hpp"

namespace lc2::debugger {
namespace {

constexpr std::uint64_t kLongestSlice = 10'000'000;
constexpr std::uint64_t kShortestLook = 8'192;
constexpr std::uint64_t kInstructionsLikeAVisit = 32;

// Compares the machine, each time that it is back at this PC, with how it was the first time.
bool comes_round(Machine machine, std::uint64_t instructions) {
  std::optional<Processor> first;
  std::vector<Word> memory;
  std::size_t differs_at = 0;  // Most likely a counter, so it is looked at first.
  std::uint64_t visits = 0;
  bool is_the_same = false;
  const auto look = [&](const Sight& sight) {
    Processor processor = sight.processor;
    processor.instructions = 0;
    // With interrupts on, it will want a key in time.
    if (processor.keyboard.interrupts_enabled && !processor.keyboard.has_key) return true;
    if (!first) {
      first = processor;
      memory.assign(sight.memory.begin(), sight.memory.end());
    } else if (processor == first && memory[differs_at] == sight.memory[differs_at]) {
      const auto other = std::ranges::mismatch(memory, sight.memory).in1;
      is_the_same = other == memory.end();
      differs_at = (other - memory.begin()) % kMemoryWords;
      visits += kMemoryWords / kInstructionsLikeAVisit;
    }
    return is_the_same ||
           ++visits * kInstructionsLikeAVisit > std::max(instructions, 8 * kMemoryWords);
  };
  std::string display;
  machine.run({instructions, 1}, display, Probe{{machine.registers().pc}, {}, look}, nullptr);
  return is_the_same && display.empty() && !machine.wants_key();
}

}  // namespace

std::uint64_t LoopFinder::slice(const Machine& machine) const {
  const std::uint64_t done = machine.instructions() - start_;
  return done < next_long_look_ ? std::min(next_long_look_ - done, kLongestSlice) : kLongestSlice;
}

bool LoopFinder::is_stuck(const Machine& machine) {
  const std::uint64_t done = machine.instructions() - start_;
  if (done < next_long_look_) return comes_round(machine, kShortestLook);
  next_long_look_ = 4 * done;
  return comes_round(machine, std::max(kShortestLook, done / 256));
}

}  // namespace lc2::debugger
