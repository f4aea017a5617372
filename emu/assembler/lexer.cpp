#include "lexer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include <fmt/format.h>

#include "lc2/assembler.hpp"
#include "lc2/text.hpp"
#include "vocabulary.hpp"

namespace lc2 {
namespace {

using enum Token::Kind;

bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

bool is_name_byte(char byte) {
  return is_digit(byte) || byte == '_' || (to_lower(byte) >= 'a' && to_lower(byte) <= 'z');
}

bool is_one_of(std::string_view set, std::string_view text, std::size_t at) {
  return at < text.size() && set.find(text[at]) != std::string_view::npos;
}

bool is_register(std::string_view text) {
  return text.size() == 2 && is_one_of("rR", text, 0) && is_one_of("01234567", text, 1);
}

std::size_t end_of_name(std::string_view text, std::size_t from) {
  return std::find_if_not(text.begin() + from, text.end(), is_name_byte) - text.begin();
}

// Such as GAME-OVER, if `text` starts with one. A register or a mnemonic may touch a negative
// number.
std::string_view hyphenated_name(std::string_view text) {
  const std::size_t first = end_of_name(text, 0);
  std::size_t end = first;
  while (is_one_of("-", text, end) && end_of_name(text, end + 1) > end + 1)
    end = end_of_name(text, end + 1);
  const std::string_view word = text.substr(0, first);
  const bool is_operand = is_register(word) || find_mnemonic(word) != nullptr;
  return end == first || is_operand ? "" : text.substr(0, end);
}

bool take_minus(std::string_view& text) {
  const bool is_minus = text.starts_with('-');
  if (is_one_of("+-", text, 0)) text.remove_prefix(1);
  return is_minus;
}

int take_base(std::string_view& text) {
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(1);
  const int base = is_one_of("xX$", text, 0) ? 16 : is_one_of("bB%", text, 0) ? 2 : 10;
  if (base != 10 || text.starts_with('#')) text.remove_prefix(1);
  return base;
}

std::optional<std::int64_t> read_number(std::string_view text) {
  bool is_negative = take_minus(text);
  const int base = take_base(text);
  is_negative ^= take_minus(text);
  std::uint64_t magnitude = kHugeNumber;  // Left alone when the digits overflow.
  const char* end = std::from_chars(text.begin(), text.end(), magnitude, base).ptr;
  if (text.empty() || end != text.end()) return std::nullopt;
  const auto value = static_cast<std::int64_t>(std::min<std::uint64_t>(magnitude, kHugeNumber));
  return is_negative ? -value : value;
}

// A number may be glued to its directive, as in `.ORIGx3000`.
std::size_t end_of_directive(std::string_view text) {
  constexpr std::size_t kLongestDirective = 9;
  const std::string_view name = text.substr(0, end_of_name(text, 1));
  for (std::size_t size = 1; size < name.size() && size <= kLongestDirective; ++size) {
    if (find_directive(name.substr(0, size)) && read_number(name.substr(size))) return size;
  }
  return name.size();
}

// Reads what follows a backslash, as C does. An unknown escape gives its letter.
char take_escape(std::string_view& text) {
  const bool is_hex = text.starts_with('x');
  const std::string_view digits = is_hex ? text.substr(1, 2) : text.substr(0, 3);
  unsigned code = 0;
  const char* end = std::from_chars(digits.begin(), digits.end(), code, is_hex ? 16 : 8).ptr;
  if (end != digits.begin()) {
    text.remove_prefix(end - text.begin());
    return static_cast<char>(code);
  }
  const char letter = text.front();
  text.remove_prefix(1);
  const std::size_t known = std::string_view("abfnrtv").find(letter);
  return known == std::string_view::npos ? letter : "\a\b\f\n\r\t\v"[known];
}

bool has_curly_double_quote(std::string_view text) {
  constexpr auto kClosing = std::to_array<std::string_view>({"\u201D", "\u201C", "\x94"});
  return std::ranges::any_of(
      kClosing, [&](auto quote) { return text.find(quote) != std::string_view::npos; });
}

std::size_t scan_stray(std::string_view text, Token& token) {
  std::size_t size = 1;
  while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
  token.kind = kInvalid;
  if (text.size() > 2 && text[0] == '\'' && text[2] == '\'' && text[1] >= ' ' && text[1] <= '~') {
    token.value =
        fmt::format("a character is written as its code; '{}' is x{:02X}", text[1], int{text[1]});
  } else if (starts_with_curly_quote(text)) {
    token.value = "this is a curly quote; a string needs straight double quotes (\")";
  } else if (text.starts_with('\'')) {
    token.value = "a string needs straight double quotes (\")";
  } else if (const std::string shown = printable(text.substr(0, size));
             shown == text.substr(0, size)) {
    token.value = fmt::format("unexpected character '{}'", shown);
  } else {
    token.value = fmt::format("unexpected byte x{:02X}", static_cast<unsigned char>(text.front()));
  }
  return size;
}

}  // namespace

std::optional<std::int64_t> parse_number(std::string_view text) {
  return read_number(text);
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

Token Lexer::next() {
  skip_white_space();
  Token token{.place = {file_, line_, file_->text.size() - rest_.size()}};
  if (rest_.empty()) return token;

  std::size_t size = 1;
  if (rest_.front() == '"') {
    size = scan_string(token);
  } else if (rest_.front() == '.') {
    token.kind = kDirective;
    size = end_of_directive(rest_);
  } else if (starts_number() || is_name_byte(rest_.front())) {
    size = scan_name(token);
  } else if (is_one_of(",:+-*/()", rest_, 0)) {
    token.kind = kSign;
  } else {
    size = scan_stray(rest_, token);
  }
  token.text = rest_.substr(0, size);
  rest_.remove_prefix(size);
  touches_number_ = token.kind == kNumber || token.is_sign(')');
  return token;
}

void Lexer::skip_white_space() {
  for (;;) {
    if (const std::size_t blank = leading_blank(rest_)) {
      if (rest_.front() == '\n') ++line_;
      rest_.remove_prefix(blank);
    } else if (rest_.starts_with(';') || rest_.starts_with("//")) {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    } else {
      return;
    }
    touches_number_ = false;
  }
}

bool Lexer::starts_number() const {
  if (is_one_of("+-", rest_, 0)) return !touches_number_ && rest_.size() > 1 && is_digit(rest_[1]);
  return is_one_of("#$%", rest_, 0) || is_digit(rest_.front());
}

// A word that reads as a number is one, so numbers, registers and labels are scanned alike.
std::size_t Lexer::scan_name(Token& token) const {
  const bool sign_follows_base = is_one_of("#$%xXbB", rest_, 0) && is_one_of("+-", rest_, 1);
  const std::string_view text = rest_.substr(0, end_of_name(rest_, sign_follows_base ? 2 : 1));
  if (const auto number = read_number(text)) {
    token.kind = kNumber;
    token.number = *number;
  } else if (const std::string_view whole = hyphenated_name(rest_);
             !whole.empty() && !starts_number()) {
    token.kind = kInvalid;
    token.value =
        fmt::format("{} has a hyphen, which a label cannot; write it with '_'", in_quotes(whole));
    return whole.size();
  } else if (starts_number() || sign_follows_base) {
    token.kind = kInvalid;
    token.value = in_quotes(text) + " is not a number; write it like #10, x1F or b0101";
  } else if (is_register(text)) {
    token.kind = kRegister;
    token.number = text[1] - '0';
  } else {
    token.kind = kWord;
  }
  return text.size();
}

std::size_t Lexer::scan_string(Token& token) {
  std::string_view text = rest_.substr(1);
  while (!text.empty() && !is_one_of("\"\n", text, 0)) {
    const char byte = text.front();
    text.remove_prefix(1);
    if (byte != '\\' || text.empty()) {
      token.value += byte;
    } else if (text.starts_with('\n')) {
      text.remove_prefix(1);
      ++line_;
    } else {
      token.value += take_escape(text);
    }
  }
  if (!text.starts_with('"')) {
    token.kind = kInvalid;
    token.value = has_curly_double_quote(token.value)
                      ? "this string ends in a curly quote; it needs straight double quotes (\")"
                      : "this string has no closing quote on its line";
    return rest_.size() - text.size();
  }
  token.kind = kString;
  return rest_.size() - text.size() + 1;
}

}  // namespace lc2
