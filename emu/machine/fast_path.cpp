// Threaded code. Each word is decoded once into an Operation, whose handler ends by calling the
// next one's; an optimising compiler makes that call a jump. Handlers are generated for each pair
// of kinds, with or without a branch after them, so most jumps serve two or three instructions.
#include "fast_path.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include <climits>

#include "bus.hpp"

namespace lc2 {

struct FastCore {
  std::array<std::uint32_t, 8> r;  // Wider than a word, which processors forward faster.
  Workspace& memory;
  char* printed;  // Where the next byte goes.
  const char* printed_enough;
  CallStack* calls;  // May be null.
  int fuel_after_call = INT_MAX;
  // Where it stopped.
  const Operation* next = nullptr;
  Word last = 0;
  int fuel = 0;
};

namespace {

// Fuel is checked only at jumps, so a run can overshoot by its longest stretch without one. That
// is a page, since a page's last word is always left to the plain interpreter.
constexpr int kOvershoot = kPageWords;

// Bounds the depth of the stack in a build that does not turn the calls into jumps.
constexpr int kMostFuel = 4096;

constexpr std::size_t kMostPrinted = 1024;

// A call or a return may go through the whole stack of calls.
constexpr std::size_t kCallsLikeAnInstruction = 6;

enum class Kind : std::uint8_t {
  // These can go on to the next word,
  kAdd,
  kAddImmediate,
  kAnd,
  kAndImmediate,
  kNot,
  kLea,
  kLd,
  kLdi,
  kLdr,
  kSt,
  kSti,
  kStr,
  kBranch,
  // and these cannot.
  kJump,
  kJsr,
  kJmpr,
  kJsrr,
  kTrap,
  kOther,
};
using enum Kind;

constexpr std::size_t kGoingOn = static_cast<std::size_t>(kBranch) + 1;
constexpr std::size_t kKinds = static_cast<std::size_t>(kOther) + 1;

void stop_before(FastCore& core, const Operation* operation, Word last, int fuel) {
  core.next = operation;
  core.last = last;
  core.fuel = fuel;
}

[[gnu::always_inline]] inline void jump(FastCore& core, Word target, Word last, int fuel) {
  const Operation* next = core.memory.operation_at(target);
  if (fuel <= 0) [[unlikely]]
    return stop_before(core, next, last, fuel);
  return next->run(core, next, last, fuel);
}

[[gnu::noinline]] void follow_call(FastCore& core, Word target, Word last, int fuel) {
  core.calls->call(target, static_cast<Word>(core.r[7]));
  core.memory.add_effort(core.calls->depth() / kCallsLikeAnInstruction);
  core.fuel_after_call = fuel;
  return jump(core, target, last, fuel);
}

[[gnu::noinline]] void follow_return(FastCore& core, Word target, Word last, int fuel) {
  core.memory.add_effort(core.calls->depth() / kCallsLikeAnInstruction);
  core.calls->jump_through_register(target);
  return jump(core, target, last, fuel);
}

// Fails at a device that the plain interpreter must see to.
[[gnu::always_inline]] inline bool load(const FastCore& core, Word address, Word& value) {
  if (address == kDisplayStatus) {
    value = kReady;
    return true;
  }
  if (address > kDisplayStatus && core.memory.is_device(address)) [[unlikely]]
    return false;
  value = core.memory.read(address);
  return true;
}

// It may rewrite the very next instruction, so it goes on through that one's own handler.
[[gnu::noinline]] void store_with_care(FastCore& core, const Operation* operation, Word last,
                                       int fuel, Word address) {
  if (core.memory.is_device(address) || core.memory.is_watched(address))
    return stop_before(core, operation, last, fuel);
  core.memory.add_effort(1);
  core.memory.write(address, static_cast<Word>(core.r[operation->first]));
  return operation[1].run(core, operation + 1, last, fuel - 1);
}

// The result of arithmetic, or the address that a load, store or jump goes to.
template <Kind kKind>
[[gnu::always_inline]] inline bool evaluate(const FastCore& core, const Operation& operation,
                                            Word& result) {
  const auto& r = core.r;
  unsigned value = operation.value;
  if (kKind == kLdi || kKind == kSti || kKind == kTrap) return load(core, operation.value, result);
  if (kKind == kAdd || kKind == kAnd) value = r[value];
  if (kKind == kAdd || kKind == kAddImmediate || kKind == kLdr || kKind == kStr || kKind == kJmpr ||
      kKind == kJsrr) {
    value += r[operation.second];
  }
  if (kKind == kAnd || kKind == kAndImmediate) value &= r[operation.second];
  if (kKind == kNot) value = ~r[operation.second];
  result = static_cast<Word>(value);
  return true;
}

template <Kind kKind, Kind... kRest>
[[gnu::always_inline]] inline void run(FastCore& core, const Operation* operation, Word last,
                                       int fuel) {
  if (kKind == kJsr || kKind == kJsrr || kKind == kTrap) {
    core.r[7] = core.memory.address_of(operation + 1);
  }
  Word value = 0;
  if (kKind == kOther || !evaluate<kKind>(core, *operation, value)) {
    return stop_before(core, operation, last, fuel);
  }

  if constexpr (kKind > kBranch) {
    if (kKind != kJump && core.calls != nullptr) [[unlikely]] {
      return (kKind == kJmpr ? follow_return : follow_call)(core, value, last, fuel - 1);
    }
    return jump(core, value, last, fuel - 1);
  } else if constexpr (kKind == kBranch) {
    if (static_cast<Word>(last - operation->lowest) <= operation->span) {
      return jump(core, value, last, fuel - 1);
    }
  } else if constexpr (kKind >= kSt) {
    const auto stored = static_cast<Word>(core.r[operation->first]);
    if (core.memory.is_plain_data(value)) [[likely]] {
      core.memory.write_plain_data(value, stored);
    } else if (value != kDisplayData) {
      return store_with_care(core, operation, last, fuel, value);
    } else if (core.printed = print(stored, core.printed); core.printed >= core.printed_enough) {
      return stop_before(core, operation + 1, last, fuel - 1);
    }
  } else {
    if (kKind >= kLd && !load(core, value, value)) return stop_before(core, operation, last, fuel);
    core.r[operation->first] = last = value;
  }

  if constexpr (sizeof...(kRest) > 0) {
    return run<kRest...>(core, operation + 1, last, fuel - 1);
  } else {
    return operation[1].run(core, operation + 1, last, fuel - 1);
  }
}

template <Kind... kSequence>
void handler(FastCore& core, const Operation* operation, Word last, int fuel) {
  run<kSequence...>(core, operation, last, fuel);
}

template <std::size_t... kIndex>
constexpr auto handlers_for_one(std::index_sequence<kIndex...> /*kinds*/) {
  return std::array{handler<Kind{kIndex}>...};
}

template <std::size_t kSeconds, Kind... kThen, std::size_t... kIndex>
constexpr auto handlers_for_two(std::index_sequence<kIndex...> /*pairs*/) {
  return std::array{handler<Kind{kIndex / kSeconds}, Kind{kIndex % kSeconds}, kThen...>...};
}

constexpr auto kSingles = handlers_for_one(std::make_index_sequence<kKinds>());
constexpr auto kPairs = handlers_for_two<kKinds>(std::make_index_sequence<kGoingOn * kKinds>());
constexpr auto kPairsThenBranch =
    handlers_for_two<kGoingOn, kBranch>(std::make_index_sequence<kGoingOn * kGoingOn>());

Kind decode_branch(unsigned conditions, Operation& operation) {
  constexpr std::array<std::pair<Word, Word>, 7> kRanges{{
      {},
      {0x0001, 0x7FFF},  // p
      {0x0000, 0x0000},  // z
      {0x0000, 0x7FFF},  // zp
      {0x8000, 0xFFFF},  // n
      {0x0001, 0xFFFF},  // np
      {0x8000, 0x0000},  // nz
  }};
  if (conditions == kRanges.size()) return kJump;
  const auto [lowest, highest] = kRanges[conditions];
  operation.lowest = lowest;
  operation.span = static_cast<Word>(highest - lowest);
  return kBranch;
}

std::size_t decode(Workspace& memory, Word address) {
  const Instruction instruction{memory.read(address)};
  Operation& operation = memory.decoding(address);
  operation.first = instruction.first();
  operation.second = instruction.second();
  const auto as = [&](Kind kind, unsigned value) {
    operation.value = static_cast<Word>(value);
    return static_cast<std::size_t>(kind);
  };
  if (address % kPageWords == kPageWords - 1 || memory.is_probed(address)) return as(kOther, 0);

  const Word direct = instruction.address(address);
  const bool is_immediate = instruction.has_immediate();
  const int operand = is_immediate ? instruction.immediate() : instruction.third();
  switch (instruction.opcode()) {
    case Opcode::kAdd: return as(is_immediate ? kAddImmediate : kAdd, operand);
    case Opcode::kAnd: return as(is_immediate ? kAndImmediate : kAnd, operand);
    case Opcode::kNot: return as(kNot, 0);
    case Opcode::kLea: return as(kLea, direct);
    case Opcode::kLd: return as(kLd, direct);
    case Opcode::kLdi: return as(kLdi, direct);
    case Opcode::kLdr: return as(kLdr, instruction.index());
    case Opcode::kSt: return as(kSt, direct);
    case Opcode::kSti: return as(kSti, direct);
    case Opcode::kStr: return as(kStr, instruction.index());
    case Opcode::kJsr: return as(instruction.links() ? kJsr : kJump, direct);
    case Opcode::kJsrr: return as(instruction.links() ? kJsrr : kJmpr, instruction.index());
    case Opcode::kTrap: return as(kTrap, instruction.trap_vector());
    case Opcode::kBr:
      if (instruction.first() == 0) return as(kJump, address + 1);
      return as(decode_branch(instruction.first(), operation), direct);
    case Opcode::kRet: operation.second = 7; return as(kJmpr, 0);
    case Opcode::kRti: break;
  }
  return as(kOther, 0);
}

// Most of a game's instructions are this loop in PUTS, so it has a handler of its own.
//
//   WAIT  LDI   status, CRTSR
//         BRzp  WAIT
//         STI   letter, CRTDR
//         ADD   place, place, #1
//         LDR   letter, place, #0
//         BRnp  WAIT
constexpr int kPrintLoopWords = 6;
static_assert(kPrintLoopWords <= kMostFused);

// Call it when the word at `start` has been decoded as an LDI.
bool is_print_loop(Workspace& memory, Word start) {
  const Operation* loop = memory.operation_at(start);
  const auto is = [&](Word at, Kind kind) {
    return decode(memory, static_cast<Word>(start + at)) == static_cast<std::size_t>(kind);
  };
  const auto branches_back = [&](Word at, unsigned conditions) {
    return is(at, kBranch) && loop[at].value == start &&
           Instruction{memory.read(static_cast<Word>(start + at))}.first() == conditions;
  };
  if (!branches_back(1, kZero | kPositive) || !is(2, kSti) || !is(3, kAddImmediate) ||
      !is(4, kLdr) || !branches_back(5, kNegative | kPositive)) {
    return false;
  }
  const int status = loop[0].first;
  const int letter = loop[2].first;
  const int place = loop[3].first;
  return status != letter && status != place && letter != place && loop[3].second == place &&
         loop[3].value == 1 && loop[4].first == letter && loop[4].second == place &&
         loop[4].value == 0;
}

// It runs whole rounds of the loop. A round that might have to stop is run as ordinary code.
void run_print_loop(FastCore& core, const Operation* loop, Word last, int fuel) {
  const Workspace& memory = core.memory;
  Word status = 0;
  Word data = 0;
  if (!load(core, loop[0].value, status) || status != kDisplayStatus ||
      !load(core, loop[2].value, data) || data != kDisplayData) {
    return handler<kLdi, kBranch>(core, loop, last, fuel);
  }
  auto letter = static_cast<Word>(core.r[loop[2].first]);
  auto place = static_cast<Word>(core.r[loop[3].first]);
  char* printed = core.printed;
  const char* const enough = core.printed_enough;
  bool has_ended = false;
  while (!has_ended && fuel > kPrintLoopWords && enough - printed > 2 &&
         !memory.is_device(static_cast<Word>(place + 1))) {
    printed = print(letter, printed);
    letter = memory.read(++place);
    fuel -= kPrintLoopWords;
    has_ended = letter == 0;
  }
  core.printed = printed;
  core.r[loop[0].first] = kReady;
  core.r[loop[2].first] = letter;
  core.r[loop[3].first] = place;
  if (!has_ended) return handler<kLdi, kBranch>(core, loop, last, fuel);
  return loop[kPrintLoopWords].run(core, loop + kPrintLoopWords, 0, fuel);
}

Handler decode_sequence(Workspace& memory, Word address) {
  const std::size_t first = decode(memory, address);
  if (first == static_cast<std::size_t>(kLdi) && is_print_loop(memory, address))
    return run_print_loop;
  if (first >= kGoingOn) return kSingles[first];
  const std::size_t second = decode(memory, static_cast<Word>(address + 1));
  if (second < kGoingOn &&
      decode(memory, static_cast<Word>(address + 2)) == static_cast<std::size_t>(kBranch)) {
    return kPairsThenBranch[first * kGoingOn + second];
  }
  return kPairs[first * kKinds + second];
}

}  // namespace

void decode_and_run(FastCore& core, const Operation* operation, Word last, int fuel) {
  const Word address = core.memory.address_of(operation);
  core.memory.count_decoding();
  core.memory.decoding(address).run = decode_sequence(core.memory, address);
  return operation->run(core, operation, last, fuel);
}

void run_fast(Processor& processor, Workspace& memory, std::uint64_t instructions,
              std::string& display, std::size_t last_byte, CallStack* calls) {
  Registers& registers = processor.registers;
  // RTI can set any mix of conditions, which no value stands for.
  if (instructions <= kOvershoot || !std::has_single_bit(registers.condition)) return;
  const auto fuel = static_cast<int>(std::min<std::uint64_t>(instructions - kOvershoot, kMostFuel));
  const Word last = registers.condition == kNegative ? 0x8000 : registers.condition & kPositive;

  std::array<char, kMostPrinted + 1> printed;  // One write can print two bytes.
  FastCore core{.memory = memory,
                .printed = printed.data(),
                .printed_enough = &printed[std::min(last_byte - display.size(), kMostPrinted)],
                .calls = calls};
  std::ranges::copy(registers.r, core.r.begin());
  if (calls != nullptr) calls->begin_run(registers.pc);
  jump(core, registers.pc, last, fuel);
  std::ranges::transform(core.r, registers.r.begin(),
                         [](std::uint32_t value) { return static_cast<Word>(value); });
  registers.pc = memory.address_of(core.next);
  registers.condition = condition_of(core.last);
  if (calls != nullptr && core.fuel != fuel) {
    calls->end_run(registers.pc, core.fuel == core.fuel_after_call);
  }
  processor.instructions += fuel - core.fuel;
  display.append(printed.data(), core.printed - printed.data());
}

}  // namespace lc2
