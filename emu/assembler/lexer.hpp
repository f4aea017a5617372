// Splits a source file into tokens. Comments and line breaks are only white space.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "source.hpp"

namespace lc2 {

// Larger numbers are clamped to this: it is out of every range, and two can be multiplied.
inline constexpr std::int64_t kHugeNumber = std::int64_t{1} << 31;

struct Token {
  enum class Kind { kWord, kDirective, kRegister, kNumber, kString, kSign, kInvalid, kEnd };

  Kind kind = Kind::kEnd;
  Place place;
  std::string_view text;    // As written.
  std::int64_t number = 0;  // Of a number or register.
  std::string value;        // A string's bytes, or what is wrong with an invalid token.

  bool is_sign(char sign) const { return kind == Kind::kSign && text.front() == sign; }
  Place end() const { return {place.file, place.line, place.offset + text.size()}; }
};

// A token's text, fit for a message.
std::string in_quotes(std::string_view text);

class Lexer {
 public:
  explicit Lexer(const SourceFile& file) : file_(&file), rest_(file.text) {}

  Token next();

 private:
  void skip_white_space();
  bool starts_number() const;
  std::size_t scan_name(Token& token) const;
  std::size_t scan_string(Token& token);

  const SourceFile* file_;
  std::string_view rest_;
  std::size_t line_ = 1;
  bool touches_number_ = false;  // Tells `2-1` from `2 -1`.
};

}  // namespace lc2
