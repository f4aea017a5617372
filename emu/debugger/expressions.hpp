// What the debugger's commands can name. Parsing throws std::invalid_argument.
#pragma once

#include "lc2/debugger/source_map.hpp"
#include "lc2/probe.hpp"

namespace lc2::debugger {

// A register, or a word of memory.
struct Cell {
  enum class Kind : std::uint8_t { kRegister, kPc, kCondition, kMemory };

  Kind kind;
  Word index = 0;
};

Cell parse_cell(std::string_view text, const SourceMap& source);
std::string describe(Cell cell, const Machine& machine, const SourceMap& source);

// N, Z or P, in either case.
std::optional<std::uint8_t> parse_condition_code(std::string_view text);

// A number, or the address that a label names.
Word parse_value(std::string_view text, const SourceMap& source);

// Such as "R1 == 3" or "COUNT < 0". A label stands for its word, as do *ADDRESS and, on the left,
// the `watched` address. &LABEL is an address, as is a label beside PC. Words are compared with
// their signs, unless one side is an address, a number in hex or binary, or above 32767.
std::function<bool(const Sight&)> parse_condition(std::string_view text, const SourceMap& source,
                                                  std::optional<Word> watched);

// With the escapes of C, and in quotes or not.
std::string parse_keys(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string_view take_word(std::string_view& text);

}  // namespace lc2::debugger
