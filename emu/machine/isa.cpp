#include "lc2/isa.hpp"

#include <array>

namespace lc2 {
namespace {

using enum Operand;

constexpr std::array kArithmetic{kFirstRegister, kSecondRegister, kRegisterOrImmediate};
constexpr std::array kUnary{kFirstRegister, kSecondRegister};
constexpr std::array kDirect{kFirstRegister, kAddress};
constexpr std::array kIndexed{kFirstRegister, kSecondRegister, kIndex};
constexpr std::array kTarget{kAddress};
constexpr std::array kIndexedJump{kSecondRegister, kIndex};
constexpr std::array kVector{kTrapVector};

constexpr Word encode(Opcode opcode, Word fixed_bits = 0) {
  return static_cast<Word>(static_cast<unsigned>(opcode) << 12 | fixed_bits);
}

constexpr Mnemonic branch(std::string_view name, unsigned conditions) {
  return {name, encode(Opcode::kBr, static_cast<Word>(conditions << 9)), kTarget};
}

constexpr Mnemonic trap(std::string_view name, Word vector) {
  return {name, encode(Opcode::kTrap, vector), {}};
}

constexpr auto kMnemonics = std::to_array<Mnemonic>({
    {"ADD", encode(Opcode::kAdd), kArithmetic},
    {"AND", encode(Opcode::kAnd), kArithmetic},
    {"NOT", encode(Opcode::kNot, 0x3F), kUnary},
    {"LD", encode(Opcode::kLd), kDirect},
    {"LDI", encode(Opcode::kLdi), kDirect},
    {"LDR", encode(Opcode::kLdr), kIndexed},
    {"LEA", encode(Opcode::kLea), kDirect},
    {"ST", encode(Opcode::kSt), kDirect},
    {"STI", encode(Opcode::kSti), kDirect},
    {"STR", encode(Opcode::kStr), kIndexed},
    {"JMP", encode(Opcode::kJsr), kTarget},
    {"JSR", encode(Opcode::kJsr, 0x800), kTarget},
    {"JMPR", encode(Opcode::kJsrr), kIndexedJump},
    {"JSRR", encode(Opcode::kJsrr, 0x800), kIndexedJump},
    {"RET", encode(Opcode::kRet), {}},
    {"RTI", encode(Opcode::kRti), {}},
    {"NOP", encode(Opcode::kBr), {}},
    branch("BRn", kNegative),
    branch("BRz", kZero),
    branch("BRp", kPositive),
    branch("BRnz", kNegative | kZero),
    branch("BRnp", kNegative | kPositive),
    branch("BRzp", kZero | kPositive),
    branch("BRnzp", kNegative | kZero | kPositive),
    branch("BR", kNegative | kZero | kPositive),
    branch("BRlt", kNegative),
    branch("BReq", kZero),
    branch("BRgt", kPositive),
    branch("BRle", kNegative | kZero),
    branch("BRne", kNegative | kPositive),
    branch("BRge", kZero | kPositive),
    branch("BRNOP", 0),
    trap("GETC", 0x20),
    trap("OUT", 0x21),
    trap("PUTC", 0x21),
    trap("PUTS", 0x22),
    trap("IN", 0x23),
    trap("PUTSP", 0x24),
    trap("HALT", 0x25),
    {"TRAP", encode(Opcode::kTrap), kVector},
});

Word bits_used(Operand operand, Instruction instruction) {
  switch (operand) {
    case kFirstRegister: return 0x0E00;
    case kSecondRegister: return 0x01C0;
    case kRegisterOrImmediate: return instruction.has_immediate() ? 0x003F : 0x0007;
    case kIndex: return 0x003F;
    case kAddress: return 0x01FF;
    case kTrapVector: return 0x00FF;
  }
  return 0;
}

}  // namespace

std::span<const Mnemonic> mnemonics() {
  return kMnemonics;
}

const Mnemonic* mnemonic_of(Word word) {
  for (const Mnemonic& mnemonic : kMnemonics) {
    unsigned operand_bits = 0;
    for (const Operand operand : mnemonic.operands) operand_bits |= bits_used(operand, {word});
    if ((word & ~operand_bits) == mnemonic.bits) return &mnemonic;
  }
  return nullptr;
}

}  // namespace lc2
