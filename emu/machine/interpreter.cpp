// The machine's definition, one instruction at a time. Most are run by fast_path.cpp instead.
#include "interpreter.hpp"

#include <algorithm>
#include <utility>

#include "bus.hpp"
#include "fast_path.hpp"

namespace lc2 {
namespace {

void execute(Instruction instruction, Processor& processor, Bus& bus) {
  auto& [r, pc, condition] = processor.registers;
  const auto set = [&](unsigned value) {
    r[instruction.first()] = static_cast<Word>(value);
    condition = condition_of(static_cast<Word>(value));
  };
  const auto operand = [&] {
    return instruction.has_immediate() ? static_cast<Word>(instruction.immediate())
                                       : r[instruction.third()];
  };
  const auto indexed = [&] {
    return static_cast<Word>(r[instruction.second()] + instruction.index());
  };
  const Word direct = instruction.address(pc);

  switch (instruction.opcode()) {
    using enum Opcode;
    case kAdd: set(r[instruction.second()] + operand()); break;
    case kAnd: set(r[instruction.second()] & operand()); break;
    case kNot: set(~r[instruction.second()]); break;
    case kLea: set(direct); break;
    case kLd: set(bus.load(direct)); break;
    case kLdi: set(bus.load(bus.load(direct))); break;
    case kLdr: set(bus.load(indexed())); break;
    case kSt: bus.store(direct, r[instruction.first()]); break;
    case kSti: bus.store(bus.load(direct), r[instruction.first()]); break;
    case kStr: bus.store(indexed(), r[instruction.first()]); break;
    case kRet: pc = r[7]; break;
    case kBr:
      if ((instruction.first() & condition) != 0) pc = direct;
      break;
    case kJsr:
      if (instruction.links()) r[7] = pc;
      pc = direct;
      break;
    case kJsrr:
      if (instruction.links()) r[7] = pc;  // Before the base is read: JSRR R7, #0 falls through.
      pc = indexed();
      break;
    case kTrap:
      r[7] = pc;
      pc = bus.load(instruction.trap_vector());
      break;
    case kRti:
      condition = bus.load(r[6]--) & 7;
      pc = bus.load(r[6]--);
      processor.in_handler = false;
      break;
  }
}

// Of once round the loop below, in the units of `Machine::effort`.
constexpr std::uint64_t kEffortOfTurn = 10;

std::uint64_t saturating_sum(std::uint64_t base, std::uint64_t more) {
  return base + std::min(more, UINT64_MAX - base);
}

void interrupt(Processor& processor, Bus& bus) {
  Registers& registers = processor.registers;
  bus.store(++registers.r[6], registers.pc);
  bus.store(++registers.r[6], registers.condition);
  registers.pc = bus.load(kInterruptVector);
  processor.in_handler = true;
}

void step(Processor& processor, Workspace& memory, Bus& bus, const Observers& observers) {
  const Word address = processor.registers.pc++;
  const Instruction instruction{memory.read(address)};
  ++processor.instructions;
  execute(instruction, processor, bus);
  const Executed executed{address, instruction, processor.registers};
  if (observers.calls != nullptr) observers.calls->follow(executed);
  if (observers.tracer != nullptr) (*observers.tracer)(executed);
}

}  // namespace

Stop interpret(Processor& processor, Workspace& memory, Budget budget, std::string& display,
               const Observers& observers) {
  const auto [tracer, calls, probe] = observers;
  Bus bus(processor, memory, display, probe);
  Keyboard& keyboard = processor.keyboard;
  const std::uint64_t last_instruction =
      saturating_sum(processor.instructions, budget.instructions);
  const std::size_t last_byte = saturating_sum(display.size(), budget.display_bytes);
  const std::uint64_t first_instruction = processor.instructions;
  bool is_stepping = false;
  std::uint64_t probed_at = processor.instructions;
  while (!processor.halted()) {
    memory.add_effort(kEffortOfTurn);
    std::uint64_t pause_at = last_instruction;
    if (keyboard.interrupts_enabled && !keyboard.has_key) {
      keyboard.wants_key |= processor.instructions >= keyboard.interrupt_due_at;
      pause_at = std::min(pause_at, keyboard.interrupt_due_at);
    } else if (keyboard.interrupts_enabled && !processor.in_handler) {
      interrupt(processor, bus);
      probed_at = UINT64_MAX;
      continue;
    }
    if (probe != nullptr &&
        std::exchange(probed_at, processor.instructions) != processor.instructions) {
      if (memory.is_probed(processor.registers.pc)) bus.show_probe(std::nullopt);
      if (bus.has_probe_stopped()) return Stop::kBudgetSpent;
    }
    if (keyboard.wants_key) return Stop::kWantsKey;
    if (processor.instructions >= last_instruction || display.size() >= last_byte ||
        processor.instructions - first_instruction + memory.extra_effort() > budget.effort) {
      return Stop::kBudgetSpent;
    }

    // The two take turns: the fast path stops wherever something needs a closer look.
    if (std::exchange(is_stepping, !is_stepping) || tracer != nullptr) {
      step(processor, memory, bus, observers);
    } else {
      run_fast(processor, memory, pause_at - processor.instructions, display, last_byte, calls);
    }
  }
  return Stop::kHalted;
}

}  // namespace lc2
