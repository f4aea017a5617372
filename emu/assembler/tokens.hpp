// A lexer with one token of look-ahead, and the operands that are read the same way everywhere.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lexer.hpp"

namespace lc2 {

// Abandons one statement. The parser reports it and goes on with the next line.
struct SyntaxError {
  Place place;
  std::string message;
};

// Ends the whole pass, where going on could only repeat the error.
struct FatalError : SyntaxError {};

struct Range {
  std::string_view what;
  std::int64_t min;
  std::int64_t max;
};

class Tokens {
 public:
  explicit Tokens(const SourceFile& file) : lexer_(file), next_(lexer_.next()) {}

  const Token& peek() const { return next_; }
  bool next_is(Token::Kind kind) const { return next_.kind == kind; }
  bool next_is_on_same_line() const;
  bool next_is_number() const;

  Token take();
  bool take_sign(char sign);
  void skip_line(std::size_t line);

  // A number, or arithmetic on numbers.
  std::int64_t take_number(std::string_view what);
  std::int64_t take_number(Range range);

  // Blames the next token if it is on this line, otherwise the end of the line.
  [[noreturn]] void expected(std::string_view what) const;

 private:
  std::int64_t take_sum(std::string_view what, int depth);
  std::int64_t take_product(std::string_view what, int depth);
  std::int64_t take_factor(std::string_view what, int depth);

  Lexer lexer_;
  Token next_;
  Place last_end_;
};

void check_range(Place place, std::int64_t value, Range range);

}  // namespace lc2
