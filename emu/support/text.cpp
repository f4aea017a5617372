#include "lc2/text.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include <boost/endian/arithmetic.hpp>
#include <boost/locale/encoding_utf.hpp>

namespace lc2 {
namespace {

template <typename Unit>
std::string from_utf16(std::string_view bytes) {
  const std::span units(reinterpret_cast<const Unit*>(bytes.data()), bytes.size() / sizeof(Unit));
  return boost::locale::conv::utf_to_utf<char>(std::u16string(units.begin(), units.end()));
}

std::string without_mark(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE"))
    return from_utf16<boost::endian::little_uint16_t>(bytes.substr(2));
  if (bytes.starts_with("\xFE\xFF"))
    return from_utf16<boost::endian::big_uint16_t>(bytes.substr(2));
  return std::string(bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes);
}

bool is_harmless(boost::locale::utf::code_point point) {
  const bool is_control = point < 0x20 || (point >= 0x7F && point < 0xA0);
  const bool steers_layout = point == 0x061C || point == 0x200E || point == 0x200F ||
                             (point >= 0x2028 && point <= 0x202E) ||
                             (point >= 0x2066 && point <= 0x2069);
  return boost::locale::utf::is_valid_codepoint(point) && !is_control && !steers_layout;
}

// Counts insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> above(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t substituted = above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, substituted});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  const std::string raw = without_mark(bytes);
  std::string text;
  text.reserve(raw.size());
  char previous = '\0';
  for (const char byte : raw) {
    if (byte != '\n' || previous != '\r') text += byte == '\r' ? '\n' : byte;
    previous = byte;
  }
  const std::size_t content_size = text.find_last_not_of("\x1A\n") + 1;
  text.resize(std::min(text.size(), text.find('\x1A', content_size)));
  return text;
}

std::size_t leading_blank(std::string_view text) {
  if (text.starts_with("\xC2\xA0")) return 2;
  return !text.empty() && (is_space(text.front()) || text.front() == '\xA0') ? 1 : 0;
}

bool starts_with_curly_quote(std::string_view text) {
  constexpr auto kQuotes = std::to_array<std::string_view>(
      {"\u2018", "\u2019", "\u201C", "\u201D", "\u201E", "\u00AB", "\u00BB"});
  if (!text.empty() && text.front() >= '\x91' && text.front() <= '\x94') return true;
  return std::ranges::any_of(kQuotes, [&](auto quote) { return text.starts_with(quote); });
}

std::optional<std::string_view> why_not_plain_text(std::string_view text) {
  constexpr std::size_t kBytesLookedAt = 64;
  const auto starts_with_any = [&](std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [&](auto mark) { return text.starts_with(mark); });
  };
  if (starts_with_any({"\xFF\xD8\xFF", "\x89PNG", "GIF87a", "GIF89a"}))
    return "it is a picture, not a text file";
  if (starts_with_any({"{\\rtf", "%PDF-", "PK\x03\x04", "\xD0\xCF\x11\xE0"}))
    return "it is a formatted document or an archive; save the text itself, as plain text";
  if (text.substr(0, kBytesLookedAt).find('\0') != std::string_view::npos)
    return "it is not a text file, or is UTF-16 with no byte order mark; save it as UTF-8";
  return std::nullopt;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; })) {
    return std::string(text);
  }
  std::string shown;
  for (const char* at = text.begin(); at != text.end();) {
    const char* next = at;
    const auto point = boost::locale::utf::utf_traits<char>::decode(next, text.end());
    if (is_harmless(point)) {
      shown.append(at, next);
    } else {
      shown += '?';
    }
    at = boost::locale::utf::is_valid_codepoint(point) ? next : at + 1;
  }
  return shown;
}

bool is_terminal_dumb() {
  const char* kind = std::getenv("TERM");
  return kind != nullptr && std::string_view(kind) == "dumb";
}

std::string display_for_terminal(std::string_view display) {
  std::string shown;
  for (const char byte : display) {
    if (byte == '\f') {
      shown += (is_terminal_dumb() ? "\n" : "\x1B[H\x1B[2J");
    } else {
      shown += safe_display_byte(byte);
    }
  }
  return shown;
}

std::size_t count_characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = to_lower(letter);
  return lower;
}

std::optional<std::string_view> closest_word(std::string_view word,
                                             std::span<const std::string_view> candidates) {
  constexpr std::size_t kLongestCompared = 64;  // The comparison is quadratic.
  if (word.size() > kLongestCompared) return std::nullopt;
  const std::string lower = to_lower(word);
  std::size_t too_far = 1 + std::min<std::size_t>(word.size() / 3, 3);
  std::optional<std::string_view> closest;
  for (const std::string_view candidate : candidates) {
    if (candidate.size() >= word.size() + too_far || word.size() >= candidate.size() + too_far) {
      continue;
    }
    if (const std::size_t distance = edit_distance(lower, to_lower(candidate));
        distance < too_far) {
      too_far = distance;
      closest = candidate;
    }
  }
  return closest;
}

std::string tidy_settings(std::string_view text) {
  std::string result;
  char quote = '\0';
  bool is_comment = false;
  while (!text.empty()) {
    const char byte = text.front();
    std::size_t size = 1;
    if (byte == '\n') is_comment = false;
    if (quote != '\0') {
      if (byte == '\\' && quote == '"') size = std::min<std::size_t>(2, text.size());
      if (byte == quote) quote = '\0';
      result += text.substr(0, size);
    } else if (is_comment || byte == '#') {
      is_comment = true;
    } else if (!is_space(byte) && leading_blank(text) > 0) {
      size = leading_blank(text);
      result += ' ';
    } else {
      if (byte == '"' || byte == '\'') quote = byte;
      result += byte;
    }
    text.remove_prefix(size);
  }
  return result;
}

// An apostrophe keeps a spreadsheet from taking text for a formula, a number or a date. Some split
// at semicolons instead, so what follows one of those is guarded too.
std::string csv_cell(std::string_view text) {
  std::string cell = "\"";
  bool is_at_start = true;
  const std::string shown = printable(text);
  if (!shown.empty() && std::isdigit(static_cast<unsigned char>(shown.front())) != 0 &&
      shown.find_first_not_of("0123456789.,:/%+-eE ") == std::string::npos) {
    cell += '\'';
  }
  for (const char byte : shown) {
    if (is_at_start && std::string_view("=+-@").find(byte) != std::string_view::npos) cell += '\'';
    cell.append(byte == '"' ? 2 : 1, byte);
    is_at_start = byte == ';' || (is_at_start && (byte == ' ' || byte == '"'));
  }
  return cell + '"';
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 ||
           std::string_view("/._-:,+@").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char byte : word) {
    quoted += byte == '\'' ? std::string(R"('\'')") : std::string(1, byte);
  }
  return quoted + "'";
}

}  // namespace lc2
