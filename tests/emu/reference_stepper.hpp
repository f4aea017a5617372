// The LC-2 once more, as plainly as it can be written, sharing no code with the emulator.
#pragma once

#include <string>
#include <vector>

#include "lc2/machine.hpp"

namespace lc2 {

struct ReferenceStepper {
  explicit ReferenceStepper(const Image& image)
      : memory(image.words().begin(), image.words().end()) {
    state.pc = image.start();
  }

  Stop run_until(std::uint64_t last_instruction) {
    for (;;) {
      if (control >> 15 == 0) return Stop::kHalted;
      if (interrupts_on && has_key && !in_handler) {
        store(++state.r[6], state.pc);
        store(++state.r[6], state.condition);
        state.pc = load(0);
        in_handler = true;
        continue;
      }
      if (interrupts_on && !has_key &&
          instructions - waiting_since >= kInstructionsBeforeInterrupt) {
        wants_key = true;
      }
      if (wants_key) return Stop::kWantsKey;
      if (instructions == last_instruction) return Stop::kBudgetSpent;
      ++instructions;
      step();
    }
  }

  void press(char pressed) {
    key = static_cast<unsigned char>(pressed);
    has_key = true;
    wants_key = false;
  }

  Word load(Word address) {
    if (address == 0xF3FC) return 0x8000;
    if (address == 0xF3FF) return 0;
    if (address == 0xFFFF) return control;
    if (address == 0xF400) {
      wants_key = !has_key;
      return static_cast<Word>(int{has_key} << 15 | int{interrupts_on} << 14);
    }
    if (address != 0xF401) return memory[address];
    if (has_key) waiting_since = instructions;
    has_key = false;
    return key;
  }

  void store(Word address, Word value) {
    if (address == 0xF3FF) {
      display += static_cast<char>(value);
      if (value >> 8 != 0) display += static_cast<char>(value >> 8);
    } else if (address == 0xF400) {
      if (!interrupts_on) waiting_since = instructions;
      interrupts_on = (value >> 14 & 1) != 0;
    } else if (address == 0xFFFF) {
      control = value;
    } else if (address != 0xF3FC && address != 0xF401) {
      memory[address] = value;
    }
  }

  void step() {
    auto& r = state.r;
    Word& pc = state.pc;
    const Word word = memory[pc++];
    Word& first = r[word >> 9 & 7];
    const Word& base = r[word >> 6 & 7];
    const auto page = static_cast<Word>((pc & 0xFE00) | (word & 0x1FF));
    const int operand = (word & 0x20) != 0 ? (word & 0xF) - (word & 0x10) : r[word & 7];
    const auto indexed = [&] { return static_cast<Word>(base + (word & 0x3F)); };
    const auto set = [&](int value) {
      first = static_cast<Word>(value);
      state.condition = first == 0 ? 2 : first >> 15 != 0 ? 4 : 1;
    };
    if (word >> 11 == 0b01001 || word >> 11 == 0b11001 || word >> 12 == 0xF) r[7] = pc;
    switch (word >> 12) {
      case 0x0: pc = (word >> 9 & state.condition) != 0 ? page : pc; break;
      case 0x1: set(base + operand); break;
      case 0x2: set(load(page)); break;
      case 0x3: store(page, first); break;
      case 0x4: pc = page; break;
      case 0x5: set(base & operand); break;
      case 0x6: set(load(indexed())); break;
      case 0x7: store(indexed(), first); break;
      case 0x8:
        state.condition = load(r[6]--) & 7;
        pc = load(r[6]--);
        in_handler = false;
        break;
      case 0x9: set(~base); break;
      case 0xA: set(load(load(page))); break;
      case 0xB: store(load(page), first); break;
      case 0xC: pc = indexed(); break;
      case 0xD: pc = r[7]; break;
      case 0xE: set(page); break;
      default: pc = load(word & 0xFF);
    }
  }

  std::vector<Word> memory;
  Registers state;
  std::string display;
  std::uint64_t instructions = 0;
  std::uint64_t waiting_since = 0;
  Word control = 0x8000;
  Word key = 0;
  bool has_key = false;
  bool wants_key = false;
  bool interrupts_on = false;
  bool in_handler = false;
};

}  // namespace lc2
