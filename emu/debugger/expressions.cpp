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

std::function<std::int16_t(const Sight&)> parse_operand(std::string_view text,
                                                        const SourceMap& source) {
  std::optional<Word> number = parse_word(text);
  if (!number && !source.symbols().contains(text)) number = parse_condition_code(text);
  if (number) {
    return [value = static_cast<std::int16_t>(*number)](const Sight& /*sight*/) { return value; };
  }
  return [cell = parse_cell(text, source)](const Sight& sight) {
    return static_cast<std::int16_t>(
        read(cell, sight.processor.registers, [&](Word at) { return sight.memory[at]; }));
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

std::function<bool(const Sight&)> parse_condition(std::string_view text, const SourceMap& source) {
  struct Comparison {
    std::string_view sign;
    std::array<bool, 3> holds_if;  // The left is less, equal, greater.
  };
  constexpr auto kComparisons = std::to_array<Comparison>({{"==", {false, true, false}},
                                                           {"!=", {true, false, true}},
                                                           {"<=", {true, true, false}},
                                                           {">=", {false, true, true}},
                                                           {"<", {true, false, false}},
                                                           {">", {false, false, true}}});
  for (const Comparison& each : kComparisons) {
    const std::size_t at = text.find(each.sign);
    if (at == std::string_view::npos) continue;
    return [left = parse_operand(trimmed(text.substr(0, at)), source),
            right = parse_operand(trimmed(text.substr(at + each.sign.size())), source),
            holds_if = each.holds_if](const Sight& sight) {
      return holds_if[std::clamp(left(sight) - right(sight), -1, 1) + 1];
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
