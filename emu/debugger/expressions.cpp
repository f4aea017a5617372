#include "expressions.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "lc2/text.hpp"

namespace lc2::debugger {
namespace {

using enum Cell::Kind;

Word read(Cell cell, const Registers& registers, const auto& peek) {
  if (cell.kind == kMemory) return peek(cell.index);
  if (cell.kind == kRegister) return registers.r[cell.index];
  return cell.kind == kPc ? registers.pc : registers.condition;
}

// One side of a comparison: a cell, or else a constant.
struct Operand {
  std::string_view text;
  std::optional<Cell> cell;
  Word constant = 0;
  bool is_unsigned = false;  // It is an address, or is written like one.
};

Operand parse_number_operand(std::string_view text, const SourceMap& source) {
  const std::int64_t value = *parse_number(text);
  const bool is_decimal = text.find_first_not_of("#+-0123456789") == std::string_view::npos;
  return {.text = text,
          .constant = parse_value(text, source),
          .is_unsigned = value > INT16_MAX || (value >= 0 && !is_decimal)};
}

bool names(Cell::Kind kind, std::string_view text, const SourceMap& source) {
  if (source.symbols().contains(text)) return false;
  return to_lower(text.substr(text.starts_with('$') ? 1 : 0)) == (kind == kPc ? "pc" : "cc");
}

// What a name means can depend on the `other` side.
Operand parse_operand(std::string_view text, std::string_view other, const SourceMap& source) {
  if (names(kCondition, other, source)) {
    std::optional<Word> code = parse_condition_code(text);
    if (!code) code = parse_word(text);
    if (!code || (*code != kNegative && *code != kZero && *code != kPositive))
      throw std::invalid_argument("CC is N, Z or P, as in 'if CC == Z'");
    return {.text = text, .constant = *code};
  }
  if (parse_number(text)) return parse_number_operand(text, source);
  if (text.starts_with('&'))
    return {.text = text, .constant = source.address_of(text.substr(1)), .is_unsigned = true};
  const Cell cell = parse_cell(text, source);
  if (cell.kind == kMemory && !text.starts_with('*') && names(kPc, other, source))
    return {.text = text, .constant = cell.index, .is_unsigned = true};
  if (cell.kind == kMemory && is_device(cell.index))
    throw std::invalid_argument("a condition cannot read a device's register");
  return {.text = text, .cell = cell, .is_unsigned = cell.kind == kPc};
}

struct Comparison {
  std::string_view sign;
  std::array<bool, 3> holds_if;  // The left is less, equal, greater.

  bool holds(Word left, Word right, bool is_unsigned) const {
    const int difference = is_unsigned
                               ? left - right
                               : static_cast<std::int16_t>(left) - static_cast<std::int16_t>(right);
    return holds_if[std::clamp(difference, -1, 1) + 1];
  }
};

constexpr auto kComparisons = std::to_array<Comparison>({{"==", {false, true, false}},
                                                         {"!=", {true, false, true}},
                                                         {"<=", {true, true, false}},
                                                         {">=", {false, true, true}},
                                                         {"<", {true, false, false}},
                                                         {">", {false, false, true}}});

// A condition that no value could change is a mistake, and would silently never stop.
void check_can_vary(const Operand& left, const Comparison& comparison, const Operand& right) {
  if (!left.cell && !right.cell) {
    throw std::invalid_argument(fmt::format(
        "both sides are numbers; for the word at an address, write *{:.60}", left.text));
  }
  if (left.cell && right.cell) return;
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  const Word constant = left.cell ? right.constant : left.constant;
  const auto holds_for = [&](Word value) {
    return left.cell ? comparison.holds(value, constant, is_unsigned)
                     : comparison.holds(constant, value, is_unsigned);
  };
  // The constant itself, and the least and greatest words with a sign and without.
  if (std::ranges::any_of(std::to_array<Word>({constant, 0, 0x7FFF, 0x8000, 0xFFFF}), holds_for))
    return;
  throw std::invalid_argument(
      is_unsigned ? "that never holds: beside a number in hex, a word runs from x0000 to xFFFF; "
                    "to compare with a sign, write it in decimal"
                  : "that never holds: beside a decimal number, a word runs from -32768 to 32767; "
                    "to compare with no sign, write it in hex");
}

auto reader_of(const Operand& operand) {
  return [cell = operand.cell, constant = operand.constant](const Sight& sight) {
    if (!cell) return constant;
    return read(*cell, sight.processor.registers, [&](Word at) { return sight.memory[at]; });
  };
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (const std::size_t blank = leading_blank(text)) text.remove_prefix(blank);
  for (;;) {
    if (text.ends_with("\xC2\xA0")) {
      text.remove_suffix(2);
    } else if (!text.empty() && is_space(text.back())) {
      text.remove_suffix(1);
    } else {
      return text;
    }
  }
}

std::string_view take_word(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && leading_blank(text.substr(size)) == 0) ++size;
  return std::exchange(text, trimmed(text.substr(size))).substr(0, size);
}

Cell parse_cell(std::string_view text, const SourceMap& source) {
  if (text.empty()) throw std::invalid_argument("name a register, a label or an address");
  const std::string name = to_lower(text.substr(text.starts_with('$') ? 1 : 0));
  if (name.size() == 2 && name[0] == 'r' && name[1] >= '0' && name[1] <= '7')
    return {kRegister, static_cast<Word>(name[1] - '0')};
  if (name == "pc" && !source.symbols().contains(text)) return {kPc};
  if (name == "cc" && !source.symbols().contains(text)) return {kCondition};
  if (!text.starts_with('*')) return {kMemory, source.address_of(text)};
  const Cell pointer = parse_cell(text.substr(text.find_last_of('*') + 1), source);
  if (pointer.kind == kMemory) return pointer;
  throw std::invalid_argument("to see the word that a register points to, use x, as in 'x R2'");
}

std::string describe(Cell cell, const Machine& machine, const SourceMap& source) {
  const Word value = read(cell, machine.registers(), [&](Word at) { return machine.peek(at); });
  switch (cell.kind) {
    case kRegister: return describe_word(fmt::format("R{}", cell.index), value);
    case kPc: return describe_word("PC", value);
    case kCondition: return describe_condition(machine.registers().condition);
    case kMemory: break;
  }
  return describe_word(source.name_of(cell.index), value);
}

std::optional<std::uint8_t> parse_condition_code(std::string_view text) {
  const std::size_t bit =
      text.size() == 1 ? std::string_view("pzn").find(to_lower(text[0])) : std::string_view::npos;
  return bit == std::string_view::npos ? std::nullopt : std::optional<std::uint8_t>(1 << bit);
}

Word parse_value(std::string_view text, const SourceMap& source) {
  if (parse_number(text) && !parse_word(text))
    throw std::invalid_argument(fmt::format("{:.60} does not fit in a word", text));
  return source.address_of(text);
}

std::function<bool(const Sight&)> parse_condition(std::string_view text, const SourceMap& source,
                                                  std::optional<Word> watched) {
  if (text.find("&&") != std::string_view::npos || text.find("||") != std::string_view::npos)
    throw std::invalid_argument("a condition is one comparison, with no && or ||");
  for (const Comparison& each : kComparisons) {
    const std::size_t at = text.find(each.sign);
    if (at == std::string_view::npos) continue;
    const std::string_view left_text = trimmed(text.substr(0, at));
    const std::string_view right_text = trimmed(text.substr(at + each.sign.size()));
    Operand left = parse_operand(left_text, right_text, source);
    const Operand right = parse_operand(right_text, left_text, source);
    if (watched && parse_word(left_text) == watched) left = {left_text, Cell{kMemory, *watched}};
    check_can_vary(left, each, right);
    return [each, read_left = reader_of(left), read_right = reader_of(right),
            is_unsigned = left.is_unsigned || right.is_unsigned](const Sight& sight) {
      return each.holds(read_left(sight), read_right(sight), is_unsigned);
    };
  }
  throw std::invalid_argument(
      "a condition compares two things with == != < <= > or >=, as in 'if R1 == 3'");
}

std::string parse_keys(std::string_view text) {
  const bool is_quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  std::string literal;
  for (bool is_escaped = false;
       const char byte : is_quoted ? text.substr(1, text.size() - 2) : text) {
    if (!is_escaped && (byte == '"' || byte == '\n')) literal += '\\';
    literal += byte == '\n' ? 'n' : byte;
    is_escaped = !is_escaped && byte == '\\';
  }
  const Assembly assembly = assemble(".ORIG 0 .STRINGZ \"" + literal + "\" .END");
  if (assembly.has_errors())
    throw std::invalid_argument("give at most 65,535 keys at once, and a backslash as \\\\");
  return {assembly.program.words.begin(), assembly.program.words.end() - 1};
}

}  // namespace lc2::debugger
