#include "reading.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "lc2/text.hpp"

namespace lc2::grader {
namespace {

using enum Mismatch::Part;
using namespace std::string_view_literals;

constexpr std::string_view kHalting = "\n----- Halting the processor ----- \n";
constexpr int kBoardLines = 11;
constexpr int kRowsWithCells = 9;

// Each message, and the least that shows it was meant.
constexpr auto kGists = std::to_array<std::pair<std::string_view, std::string_view>>({
    {kInvalid, "invalid"},
    {kOccupied, "occupied"},
    {"X wins!", "x win"},
    {"O wins!", "o win"},
    {"Cat Game!", "cat game"},
});

struct Line {
  std::string_view text;
  std::size_t offset;
};

using Lines = std::vector<Line>;

bool mentions(std::string_view text, std::string_view gist) {
  return !std::ranges::search(text, gist, {}, [](char letter) { return to_lower(letter); }).empty();
}

std::string prompt_for(char mover) {
  return mover + std::string(" - Which square? [1-9] ");
}

std::string join(std::span<const Line> lines) {
  std::string text;
  for (const Line& line : lines) (text += line.text) += '\n';
  return text;
}

// The last line is whatever follows the last newline.
Lines split(std::string_view text, std::size_t offset) {
  Lines lines;
  for (std::size_t end = 0; end != std::string_view::npos; offset = end + 1) {
    end = text.find('\n', offset);
    std::string_view line = text.substr(offset, end - offset);
    if (end != std::string_view::npos && line.ends_with('\r')) line.remove_suffix(1);
    const std::size_t cleared = line.rfind('\f') + 1;
    lines.push_back({line.substr(cleared), offset + cleared});
  }
  return lines;
}

bool is_blank(const Line& line) {
  return std::ranges::all_of(line.text, is_space);
}

bool has_cells(const Line& line) {
  return std::ranges::count(line.text, '|') >= 2;
}

// A free square may show a blank in place of its digit.
bool shows(std::string_view drawn, std::string_view picture) {
  return std::ranges::equal(drawn, picture, [](char actual, char expected) {
    return actual == expected || (actual == ' ' && expected >= '1' && expected <= '9');
  });
}

// The marks alone, wherever in their cells they stand.
std::string marks_in(std::span<const Line> board) {
  Lines rows;
  std::ranges::copy_if(board, std::back_inserter(rows), has_cells);
  if (rows.size() == 9) rows = {rows[1], rows[4], rows[7]};
  std::string marks;
  for (const Line& row : rows) {
    marks += '.';
    for (const char letter : row.text) {
      if (letter == '|') marks += '.';
      if (std::isalpha(static_cast<unsigned char>(letter)) != 0) marks.back() = to_lower(letter);
    }
  }
  return marks;
}

std::optional<Mismatch> take_board(const Expectation& expectation, Lines& lines) {
  auto first = std::ranges::find_if(lines, has_cells);
  if (first == lines.end() && !expectation.needs_board) return std::nullopt;
  const std::string picture = expectation.board.picture();
  if (first == lines.end()) return Mismatch{kBoard, false, picture, ""};

  // Of several whole boards the last counts.
  const auto end = std::ranges::find_if(lines.rbegin(), lines.rend(), has_cells).base();
  const auto rows = std::count_if(first, end, has_cells);
  const bool has_several = rows > kRowsWithCells && rows % kRowsWithCells == 0;
  const Lines board(has_several ? end - kBoardLines : first, end);
  const std::string actual = join(board);
  lines.erase(first, end);
  if (shows(actual, picture)) return std::nullopt;

  Mismatch mismatch{kBoard, marks_in(board) == marks_in(split(picture, 0)), picture, actual};
  std::size_t same = 0;
  while (same + 1 < actual.size() && same < picture.size() &&
         shows(actual.substr(same, 1), picture.substr(same, 1))) {
    ++same;
  }
  mismatch.offset = board.front().offset + same;
  return mismatch;
}

bool names(std::string_view text, char player) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && std::isalpha(static_cast<unsigned char>(text[at])) != 0;
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (to_lower(text[at]) == to_lower(player) && !is_letter(at - 1) && !is_letter(at + 1)) {
      return true;
    }
  }
  return false;
}

std::optional<Mismatch> take_prompt(const Expectation& expectation, std::string_view printed,
                                    Lines& lines) {
  const char mover = expectation.board.mover();
  const std::string prompt = prompt_for(mover);
  if (printed.ends_with(prompt) && lines.back().text.ends_with(prompt)) {
    Line& last = lines.back();
    last.text.remove_suffix(prompt.size());
    if (last.text.empty()) return std::nullopt;
    return Mismatch{kPrompt, true, prompt, std::string(last.text) + prompt, last.offset};
  }
  if (const std::size_t early = printed.rfind(prompt); early != std::string_view::npos) {
    std::erase_if(lines, [&](const Line& line) { return line.offset + line.text.size() > early; });
    const std::size_t more = std::min(early + prompt.size(), printed.size() - 1);
    return Mismatch{kPrompt, true, prompt, std::string(printed.substr(early)), more};
  }
  while (!lines.empty() && is_blank(lines.back())) lines.pop_back();
  if (lines.empty() || has_cells(lines.back()) || lines.back().text == expectation.message) {
    return Mismatch{kPrompt, false, prompt, ""};
  }
  const std::size_t offset = lines.back().offset;
  const std::string_view actual = printed.substr(offset);
  lines.pop_back();
  const bool is_for_other = names(actual, mover == 'X' ? 'O' : 'X') && !names(actual, mover);
  return Mismatch{kPrompt, !is_for_other, prompt, std::string(actual), offset};
}

// `lines` are what is left: neither board, prompt nor blank.
std::optional<Mismatch> take_message(std::string_view message, Lines& lines) {
  const auto exact = std::ranges::find(lines, message, &Line::text);
  bool is_missing = !message.empty() && exact == lines.end();
  if (exact != lines.end()) lines.erase(exact);

  const auto mismatch = [&](bool is_wording, const Line& line) {
    return Mismatch{kMessage, is_wording, std::string(message), std::string(line.text),
                    line.offset};
  };
  for (const auto& [text, gist] : kGists) {
    for (const Line& line : lines) {
      if (is_missing && text == message && mentions(line.text, gist)) return mismatch(true, line);
    }
  }
  for (const Line& line : lines) {
    const auto is_mentioned = [&](const auto& each) { return mentions(line.text, each.second); };
    if (std::ranges::any_of(kGists, is_mentioned) || mentions(line.text, "which square")) {
      Mismatch unwanted = mismatch(false, line);
      if (!is_missing && !message.empty()) {
        unwanted.actual = std::string(message) + '\n' + unwanted.actual;
      }
      return unwanted;
    }
  }
  if (!is_missing) return std::nullopt;
  return lines.empty() ? Mismatch{kMessage, false, std::string(message), ""}
                       : mismatch(true, lines.back());
}

// How many bytes the echo takes, with any spaces before it.
std::size_t echo_length(const Expectation& expectation, std::string_view printed) {
  const std::size_t at = printed.find_first_not_of(' ');
  if (!expectation.echo || at == std::string_view::npos || printed[at] != *expectation.echo) {
    return 0;
  }
  return !expectation.message.empty() && printed.substr(at).starts_with(expectation.message)
             ? 0
             : at + 1;
}

}  // namespace

std::string_view outcome_text(rules::Standing standing) {
  return std::array{""sv, "X wins!"sv, "O wins!"sv, "Cat Game!"sv}[static_cast<int>(standing)];
}

std::vector<Mismatch> compare(const Expectation& expectation, std::string_view printed) {
  if (printed.ends_with(kHalting)) printed.remove_suffix(kHalting.size());
  Lines lines = split(printed, echo_length(expectation, printed));
  std::vector<Mismatch> mismatches;
  const auto add = [&](std::optional<Mismatch> mismatch) {
    if (mismatch) mismatches.push_back(std::move(*mismatch));
    return mismatch.has_value();
  };
  if (expectation.echo.value_or('\n') != '\n' && lines.size() > 1 && !is_blank(lines.front())) {
    add(Mismatch{kRunOn, true});
  }
  if (expectation.needs_prompt) add(take_prompt(expectation, printed, lines));
  if (expectation.allows_anything_else) return mismatches;
  add(take_board(expectation, lines));
  std::erase_if(lines, is_blank);
  if (!add(take_message(expectation.message, lines)) && !lines.empty()) {
    add(Mismatch{kExtra, true, "", std::string(lines.front().text), lines.front().offset});
  }
  return mismatches;
}

std::string describe(const Expectation& expectation) {
  std::string text = expectation.needs_board ? expectation.board.picture() : "";
  if (!expectation.message.empty()) (text += expectation.message) += '\n';
  return expectation.needs_prompt ? text + prompt_for(expectation.board.mover()) : text;
}

}  // namespace lc2::grader
