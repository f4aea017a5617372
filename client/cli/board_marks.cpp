#include "cli/board_marks.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

constexpr std::size_t kSquares = 9;
constexpr std::array<std::array<std::size_t, 3>, 8> kLinesOfThree{
    {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}}};

bool is_mark(char square) {
  return std::string_view("XxOo#").find(square) != std::string_view::npos;
}

// A game may draw some of a player's marks in lower case, as vanish does.
bool are_alike(char one, char other) {
  return lc2::to_lower(one) == lc2::to_lower(other);
}

}  // namespace

std::optional<std::string> read_board_row(std::string_view line) {
  std::string frame(line.substr(0, line.find_last_not_of(' ') + 1));
  if (frame.size() != kColumnsOfSquares.back() + 1) return std::nullopt;
  std::string squares;
  for (const std::size_t column : kColumnsOfSquares) squares += std::exchange(frame[column], '.');
  const bool is_row = frame == " . | . | ." && squares.find(' ') == std::string::npos;
  return is_row ? std::optional(squares) : std::nullopt;
}

void BoardMarks::take_line(std::string_view line) {
  if (const std::optional<std::string> row = read_board_row(line)) {
    rows_ += *row;
    if (rows_.size() == kSquares) take_board(std::exchange(rows_, {}));
  } else if (line.find_first_not_of(" |-+") != std::string_view::npos) {
    rows_.clear();
  }
}

void BoardMarks::take_board(std::string board) {
  const std::string before = std::exchange(board_, std::move(board));
  if (before == board_) return;
  last_move_.reset();
  std::vector<std::size_t> changed;
  for (std::size_t at = 0; at < before.size(); ++at) {
    if (is_mark(board_[at]) && !are_alike(before[at], board_[at])) changed.push_back(at);
  }
  // In solo one board shows both the player's move and then the computer's.
  if (changed.size() == 2)
    std::erase_if(changed, [&](auto at) { return board_[at] == 'O' && !is_mark(before[at]); });
  if (changed.size() == 1) last_move_ = changed.front();
}

BoardMarks::Emphasis BoardMarks::emphasis_of(std::size_t square) const {
  const char mark = board_.at(square);
  const auto is_won_through_it = [&](const auto& line) {
    return std::ranges::count(line, square) > 0 &&
           std::ranges::all_of(line, [&](std::size_t at) { return are_alike(board_[at], mark); });
  };
  if (is_mark(mark) && std::ranges::any_of(kLinesOfThree, is_won_through_it))
    return square == last_move_ ? Emphasis::kWinningMove : Emphasis::kWinningLine;
  return square == last_move_ ? Emphasis::kLastMove : Emphasis::kNone;
}

}  // namespace ttt::cli
