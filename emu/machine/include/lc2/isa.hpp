// The LC-2 instruction set: the fields of an instruction word, and the one table of mnemonics
// that the assembler and the disassembler share. docs/lc2.md says what each instruction does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace lc2 {

using Word = std::uint16_t;

inline constexpr std::size_t kMemoryWords = 0x10000;
inline constexpr Word kPageWords = 512;

constexpr unsigned page_of(Word address) {
  return address / kPageWords;
}

inline constexpr Word kInterruptVector = 0x0000;
inline constexpr Word kDisplayStatus = 0xF3FC;   // CRTSR
inline constexpr Word kDisplayData = 0xF3FF;     // CRTDR
inline constexpr Word kKeyboardStatus = 0xF400;  // KBSR
inline constexpr Word kKeyboardData = 0xF401;    // KBDR
inline constexpr Word kMachineControl = 0xFFFF;  // MCR

constexpr bool is_device(Word address) {
  return address == kDisplayStatus || address == kDisplayData || address == kKeyboardStatus ||
         address == kKeyboardData || address == kMachineControl;
}

// The bits of the condition code.
inline constexpr std::uint8_t kNegative = 4;
inline constexpr std::uint8_t kZero = 2;
inline constexpr std::uint8_t kPositive = 1;

constexpr std::uint8_t condition_of(Word value) {
  if (value == 0) return kZero;
  return (value & 0x8000) != 0 ? kNegative : kPositive;
}

// In the order of their encodings.
enum class Opcode : std::uint8_t {
  kBr,
  kAdd,
  kLd,
  kSt,
  kJsr,
  kAnd,
  kLdr,
  kStr,
  kRti,
  kNot,
  kLdi,
  kSti,
  kJsrr,
  kRet,
  kLea,
  kTrap
};

struct Instruction {
  Word word;

  constexpr Opcode opcode() const { return static_cast<Opcode>(word >> 12); }
  // The destination, the source of a store, or the conditions of a branch.
  constexpr std::uint8_t first() const { return word >> 9 & 7; }
  // The first source, or the base.
  constexpr std::uint8_t second() const { return word >> 6 & 7; }
  constexpr std::uint8_t third() const { return word & 7; }
  constexpr bool links() const { return (word & 0x800) != 0; }
  constexpr bool has_immediate() const { return (word & 0x20) != 0; }
  constexpr int immediate() const { return ((word & 0x1F) ^ 0x10) - 0x10; }
  constexpr Word index() const { return word & 0x3F; }
  constexpr Word trap_vector() const { return word & 0xFF; }
  constexpr Word page_offset() const { return word % kPageWords; }
  // The page is that of the incremented PC, so a page's last word addresses the next page.
  constexpr Word address(Word next_pc) const {
    return static_cast<Word>(page_of(next_pc) * kPageWords + page_offset());
  }
};

enum class Operand : std::uint8_t {
  kFirstRegister,
  kSecondRegister,
  kRegisterOrImmediate,
  kIndex,
  kAddress,
  kTrapVector,
};

struct Mnemonic {
  std::string_view name;
  Word bits;
  std::span<const Operand> operands;
};

// Where several spell one word, the preferred one comes first.
std::span<const Mnemonic> mnemonics();

// The mnemonic that assembles to exactly `word`, or null if unused bits rule that out.
const Mnemonic* mnemonic_of(Word word);

}  // namespace lc2
