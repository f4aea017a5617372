// Text that people wrote: reading it as editors save it, and showing it without harm.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lc2 {

// Drops a byte order mark and a DOS end mark, turns UTF-16 into UTF-8 and every line end into
// '\n'. Other bytes stay as they are, so Latin-1 survives.
std::string decode_text(std::string_view bytes);

// The length in bytes of the blank (no-break space included) that starts `text`, or 0.
std::size_t leading_blank(std::string_view text);

// Whether `text` starts with a typographic quote, in UTF-8 or Windows-1252.
bool starts_with_curly_quote(std::string_view text);

// If decoded `text` is not plain text at all, says what it is and what to do, as in "it is a
// picture, not a text file; ...".
std::optional<std::string_view> why_not_plain_text(std::string_view text);

// Drops `#` comments and makes no-break spaces plain, outside quotes. The parsers of TOML and
// Protobuf text insist on UTF-8 and plain spaces, even in comments; editors do not.
std::string tidy_settings(std::string_view text);

// Valid UTF-8 on one line: control characters, direction overrides and stray bytes become '?'.
std::string printable(std::string_view text);

// An LC-2 display byte if it is text (printable ASCII, \b, \t, \n, \f or \r), otherwise '?'.
constexpr char safe_display_byte(char byte) {
  const bool is_text =
      (byte >= ' ' && byte <= '~') || (byte >= '\b' && byte <= '\r' && byte != '\v');
  return is_text ? byte : '?';
}

// TERM says that it takes no escape codes.
bool is_terminal_dumb();

// Display bytes as a terminal should get them: safe, with a form feed clearing the screen.
std::string display_for_terminal(std::string_view display);

// Quoted if need be, for a command to paste.
std::string shell_word(const std::string& word);

// Quoted as a cell of a CSV file, which a spreadsheet will take as text.
std::string csv_cell(std::string_view text);

// How many characters valid UTF-8 holds.
std::size_t count_characters(std::string_view utf8);

constexpr char to_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}
std::string to_lower(std::string_view text);

constexpr bool is_space(char byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

// The candidate that `word` is most likely a misspelling of, if any is close. Ignores case.
std::optional<std::string_view> closest_word(std::string_view word,
                                             std::span<const std::string_view> candidates);

}  // namespace lc2
