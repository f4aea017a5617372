#pragma once

#include <algorithm>
#include <random>

#include "lc2/machine.hpp"

namespace lc2 {

inline constexpr Word kCodeWords = 48;

// Random bits would soon jump into empty memory. These programs stay on a few words, which they
// keep rewriting, and have pointers to the devices among them.
inline Program random_program(std::mt19937& random) {
  constexpr std::array<Word, 4> kOrigins{0x3000, 0x31E8, 0xF3C8, 0xFFCF};
  constexpr std::array<Word, 6> kPointers{kDisplayStatus, kDisplayData,     kKeyboardStatus,
                                          kKeyboardData,  kInterruptVector, kMachineControl};
  Program program{.origin = kOrigins[random() % kOrigins.size()]};
  const auto inside = [&] { return static_cast<Word>(program.origin + random() % kCodeWords); };
  while (program.words.size() + 1 < kCodeWords) {
    auto word = static_cast<Word>(random());
    const Mnemonic* mnemonic = mnemonic_of(word);
    const Opcode opcode = Instruction{word}.opcode();
    const bool goes_far =
        opcode == Opcode::kRti || opcode == Opcode::kJsrr || opcode == Opcode::kRet;
    if (goes_far && random() % 8 != 0) continue;
    if (opcode == Opcode::kTrap) word = static_cast<Word>(0xF020 + random() % 2);
    if (opcode == Opcode::kJsr ||
        (mnemonic != nullptr && std::ranges::count(mnemonic->operands, Operand::kAddress) > 0)) {
      word = static_cast<Word>((word & 0xFE00) | inside() % kPageWords);
    }
    if (random() % 8 == 0) {
      word = random() % 2 == 0 ? inside() : kPointers[random() % kPointers.size()];
    }
    program.words.push_back(word);
  }
  program.words.push_back(static_cast<Word>(0x0E00 | inside() % kPageWords));
  return program;
}

}  // namespace lc2
