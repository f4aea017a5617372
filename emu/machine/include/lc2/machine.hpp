// A whole LC-2 computer as one copyable value.
//
//   Machine machine(image);
//   std::string display;
//   while (machine.run({}, display) == Stop::kWantsKey) machine.press(next_key());
//
// A machine takes a key only when it has asked for one. What it does therefore depends on its
// image and its keys alone: never on timing, on how a run was sliced, or on being copied.
// It shares the image and owns only the words that it changed.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "lc2/image.hpp"
#include "lc2/isa.hpp"

namespace lc2 {

// Rises whenever the same image and keys could give another result. Stored matches name their
// version, so each earlier one stays in the machine, chosen by `Image::semantics`.
inline constexpr std::uint32_t kSemanticsVersion = 1;

// A program that waits for keyboard interrupts never polls, so it is taken to want a key this many
// instructions after it enabled them or last read one.
inline constexpr std::uint64_t kInstructionsBeforeInterrupt = 100'000;

enum class Stop : std::uint8_t { kWantsKey, kHalted, kBudgetSpent };

struct Budget {
  std::uint64_t instructions = std::numeric_limits<std::uint64_t>::max();
  // One write can print two bytes, so a run may pass this by one.
  std::size_t display_bytes = std::numeric_limits<std::size_t>::max();
  // See `Machine::effort`. A run may pass this by a few thousand slow instructions.
  std::uint64_t effort = std::numeric_limits<std::uint64_t>::max();
};

struct Registers {
  std::array<Word, 8> r{};
  Word pc = 0;
  std::uint8_t condition = kZero;

  bool operator==(const Registers&) const = default;
};

struct Keyboard {
  std::uint64_t interrupt_due_at = 0;  // As a count of instructions.
  std::uint8_t key = 0;
  bool has_key = false;
  bool wants_key = false;
  bool interrupts_enabled = false;

  bool operator==(const Keyboard&) const = default;
};

// Everything but memory.
struct Processor {
  Registers registers;
  Keyboard keyboard;
  std::uint64_t instructions = 0;
  Word control = 0x8000;  // MCR
  bool in_handler = false;

  bool halted() const { return (control & 0x8000) == 0; }
  bool operator==(const Processor&) const = default;
};

struct ChangedWord {
  Word address;
  Word value;
};

// One instruction, with the registers that it left.
struct Executed {
  Word address;
  Instruction instruction;
  const Registers& registers;
};

using Tracer = std::function<void(const Executed&)>;

class CallStack;
struct Observers;
struct Probe;

class Machine {
 public:
  explicit Machine(std::shared_ptr<const Image> image);

  // Appends what the machine prints to `display`. A machine that has halted, or still wants a
  // key, executes nothing. A tracer is told of every instruction, which is far slower, and must
  // not run any machine itself.
  Stop run(Budget budget, std::string& display, const Tracer& tracer = {});
  // The same at nearly full speed, with `calls` kept as if it had followed a trace.
  Stop run(Budget budget, std::string& display, CallStack& calls);
  // A probe that stops it gives kBudgetSpent. `calls` may be null.
  Stop run(Budget budget, std::string& display, const Probe& probe, CallStack* calls);

  // Throws std::logic_error unless the last run stopped for a key.
  void press(char key);

  Registers& registers() { return processor_.registers; }
  const Registers& registers() const { return processor_.registers; }
  const Processor& processor() const { return processor_; }
  std::uint64_t instructions() const { return processor_.instructions; }
  bool has_halted() const { return processor_.halted(); }
  bool wants_key() const { return processor_.keyboard.wants_key && !has_halted(); }

  // What it owns, besides itself.
  std::size_t bytes() const { return changes_.capacity() * sizeof(ChangedWord); }
  // Starting and ending a run takes about as long as this many instructions.
  std::uint64_t overhead() const { return 500 + 2 * changes_.size(); }
  // How long all of its runs have taken, as a count of the quickest instructions. It includes their
  // overhead and printing, and counts more for an instruction that leaves the fast path.
  std::uint64_t effort() const { return effort_; }

  // Memory as a debugger sees it: device registers are not behind these.
  Word peek(Word address) const;
  std::vector<Word> peek(Word first, std::size_t count) const;  // As far as the end of memory.
  void poke(Word address, Word value);

  // Goes on from `pc`, as a debugger would, even if it had halted or wanted a key.
  void jump(Word pc);

  bool operator==(const Machine& other) const;

 private:
  Stop run(Budget budget, std::string& display, const Observers& observers);

  std::shared_ptr<const Image> image_;
  std::vector<ChangedWord> changes_;  // In no order; each address at most once.
  Processor processor_;
  std::uint64_t effort_ = 0;
};

}  // namespace lc2
