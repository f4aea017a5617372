#include "lc2/disassembler.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lc2 {
namespace {

// A branch that can never be taken is far more likely to be data.
const Mnemonic* likely_mnemonic(Word word) {
  return word < kPageWords ? nullptr : mnemonic_of(word);
}

Word target_of(Word word, Word address) {
  return Instruction{word}.address(static_cast<Word>(address + 1));
}

std::string format_operand(Operand operand, Word word, Word address,
                           const LabelsByAddress& labels) {
  const Instruction instruction{word};
  switch (operand) {
    case Operand::kFirstRegister: return fmt::format("R{}", instruction.first());
    case Operand::kSecondRegister: return fmt::format("R{}", instruction.second());
    case Operand::kIndex: return fmt::format("#{}", instruction.index());
    case Operand::kTrapVector: return fmt::format("x{:02X}", instruction.trap_vector());
    case Operand::kRegisterOrImmediate:
      return instruction.has_immediate() ? fmt::format("#{}", instruction.immediate())
                                         : fmt::format("R{}", instruction.third());
    case Operand::kAddress: break;
  }
  const auto label = labels.find(target_of(word, address));
  return label != labels.end() ? label->second : fmt::format("x{:03X}", instruction.page_offset());
}

LabelsByAddress labels_within(const Program& program) {
  const auto is_inside = [&](Word address) {
    return address >= program.origin && address < program.origin + program.words.size();
  };
  LabelsByAddress labels = labels_by_address(program.symbols);
  std::erase_if(labels, [&](const auto& label) { return !is_inside(label.first); });

  Word address = program.origin;
  for (const Word word : program.words) {
    const Mnemonic* mnemonic = likely_mnemonic(word);
    const Word target = target_of(word, address++);
    if (mnemonic == nullptr || std::ranges::count(mnemonic->operands, Operand::kAddress) == 0) {
      continue;
    }
    std::string name = fmt::format("L{:04X}", target);
    if (is_inside(target) && !program.symbols.contains(name)) {
      labels.emplace(target, std::move(name));
    }
  }
  return labels;
}

}  // namespace

LabelsByAddress labels_by_address(const Symbols& symbols) {
  LabelsByAddress labels;
  for (const auto& [name, address] : symbols) labels.emplace(address, name);
  return labels;
}

std::string disassemble(Word word, Word address, const LabelsByAddress& labels) {
  const Mnemonic* mnemonic = likely_mnemonic(word);
  if (mnemonic == nullptr) return fmt::format(".FILL x{:04X}", word);
  if (mnemonic->operands.empty()) return std::string(mnemonic->name);
  std::string text = fmt::format("{:<5} ", mnemonic->name);
  for (const Operand operand : mnemonic->operands) {
    if (operand != mnemonic->operands.front()) text += ", ";
    text += format_operand(operand, word, address, labels);
  }
  return text;
}

std::string disassemble(const Program& program) {
  const LabelsByAddress labels = labels_within(program);
  std::string source = fmt::format("{:<15} .ORIG x{:04X}\n", "", program.origin);
  Word address = program.origin;
  for (const Word word : program.words) {
    const auto label = labels.find(address);
    source +=
        fmt::format("{:<15} {:<28} ; {:04X}: {:04X}", label == labels.end() ? "" : label->second,
                    disassemble(word, address, labels), address, word);
    if (word >= ' ' && word <= '~') source += fmt::format(" '{}'", static_cast<char>(word));
    source += '\n';
    ++address;
  }
  return source + fmt::format("{:<15} .END\n", "");
}

}  // namespace lc2
