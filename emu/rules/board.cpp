#include "lc2/board.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>

namespace lc2::rules {

std::string digits_in(const Squares& squares) {
  std::string digits;
  std::ranges::copy_if(squares, std::back_inserter(digits), is_square);
  return digits;
}

Standing standing_by_lines(const Squares& squares) {
  for (const std::string_view line : {"123", "456", "789", "147", "258", "369", "159", "357"}) {
    const auto is_all = [&](char mark) {
      return std::ranges::all_of(line, [&](char square) { return squares[square - '1'] == mark; });
    };
    if (is_all('X')) return Standing::kXWon;
    if (is_all('O')) return Standing::kOWon;
  }
  return Standing::kInProgress;
}

std::string picture_of(const Squares& squares) {
  std::string picture =
      "   |   |   \n"
      " 1 | 2 | 3 \n"
      "   |   |   \n"
      "-----------\n"
      "   |   |   \n"
      " 4 | 5 | 6 \n"
      "   |   |   \n"
      "-----------\n"
      "   |   |   \n"
      " 7 | 8 | 9 \n"
      "   |   |   \n";
  for (char& cell : picture) {
    if (is_square(cell)) cell = squares[cell - '1'];
  }
  return picture;
}

bool Board::is_free(char square) const {
  return is_square(square) && at(square) == square;
}

std::string Board::free_squares() const {
  return digits_in(squares_);
}

Standing Board::standing() const {
  const Standing standing = standing_by_lines(squares_);
  return standing == Standing::kInProgress && free_squares().empty() ? Standing::kDrawn : standing;
}

void Board::play(char square) {
  if (!is_free(square)) throw std::logic_error("that square is not free");
  squares_[square - '1'] = mover_;
  mover_ = mover_ == 'X' ? 'O' : 'X';
}

std::string Board::picture() const {
  return picture_of(squares_);
}

}  // namespace lc2::rules
