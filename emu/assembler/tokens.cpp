#include "tokens.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <fmt/format.h>

namespace lc2 {
namespace {

constexpr int kDeepestNesting = 64;

std::int64_t checked(Place place, std::int64_t value) {
  if (std::abs(value) >= kHugeNumber) {
    throw SyntaxError{place, "this number is far too large for a word"};
  }
  return value;
}

}  // namespace

bool Tokens::next_is_on_same_line() const {
  return !next_is(Token::Kind::kEnd) && last_end_.file != nullptr &&
         next_.place.line == last_end_.line;
}

bool Tokens::next_is_number() const {
  return next_is(Token::Kind::kNumber) || next_.is_sign('(') || next_.is_sign('-');
}

Token Tokens::take() {
  last_end_ = next_.end();
  last_end_.line += std::ranges::count(next_.text, '\n');
  return std::exchange(next_, lexer_.next());
}

bool Tokens::take_sign(char sign) {
  if (!next_.is_sign(sign)) return false;
  take();
  return true;
}

void Tokens::skip_line(std::size_t line) {
  while (!next_is(Token::Kind::kEnd) && next_.place.line <= line) take();
}

std::int64_t Tokens::take_number(std::string_view what) {
  return take_sum(what, 0);
}

std::int64_t Tokens::take_number(Range range) {
  const Place place = next_.place;
  const std::int64_t value = take_number(range.what);
  check_range(place, value, range);
  return value;
}

void Tokens::expected(std::string_view what) const {
  if (!next_is_on_same_line()) throw SyntaxError{last_end_, fmt::format("expected {} here", what)};
  if (next_is(Token::Kind::kInvalid)) throw SyntaxError{next_.place, next_.value};
  throw SyntaxError{next_.place, fmt::format("expected {}, not {}", what, in_quotes(next_.text))};
}

std::int64_t Tokens::take_sum(std::string_view what, int depth) {
  std::int64_t sum = take_product(what, depth);
  while (next_.is_sign('+') || next_.is_sign('-')) {
    const Token sign = take();
    const std::int64_t term = take_product("a number", depth);
    sum = checked(sign.place, sign.is_sign('+') ? sum + term : sum - term);
  }
  return sum;
}

std::int64_t Tokens::take_product(std::string_view what, int depth) {
  std::int64_t product = take_factor(what, depth);
  while (next_.is_sign('*') || next_.is_sign('/')) {
    const Token sign = take();
    const std::int64_t factor = take_factor("a number", depth);
    if (sign.is_sign('/') && factor == 0) throw SyntaxError{sign.place, "division by zero"};
    product = checked(sign.place, sign.is_sign('*') ? product * factor : product / factor);
  }
  return product;
}

std::int64_t Tokens::take_factor(std::string_view what, int depth) {
  if (depth > kDeepestNesting) {
    throw SyntaxError{next_.place,
                      fmt::format("arithmetic may nest at most {} deep", kDeepestNesting)};
  }
  if (take_sign('-')) return -take_factor(what, depth + 1);
  if (take_sign('(')) {
    const std::int64_t value = take_sum(what, depth + 1);
    if (!take_sign(')')) expected("')'");
    return value;
  }
  if (!next_is(Token::Kind::kNumber)) expected(what);
  const Token number = take();
  return checked(number.place, number.number);
}

void check_range(Place place, std::int64_t value, Range range) {
  if (value >= range.min && value <= range.max) return;
  throw SyntaxError{place, fmt::format("{} is out of range: {} must be from {} to {}", value,
                                       range.what, range.min, range.max)};
}

}  // namespace lc2
