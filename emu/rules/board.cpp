#include "lc2/board.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>

namespace lc2::rules {

bool Board::is_free(char square) const {
  return square >= '1' && square <= '9' && at(square) == square;
}

std::string Board::free_squares() const {
  std::string squares = "123456789";
  std::erase_if(squares, [this](char square) { return !is_free(square); });
  return squares;
}

Standing Board::standing() const {
  for (const std::string_view line : {"123", "456", "789", "147", "258", "369", "159", "357"}) {
    const auto is_all = [&](char mark) {
      return std::ranges::all_of(line, [&](char square) { return at(square) == mark; });
    };
    if (is_all('X')) return Standing::kXWon;
    if (is_all('O')) return Standing::kOWon;
  }
  return free_squares().empty() ? Standing::kDrawn : Standing::kInProgress;
}

void Board::play(char square) {
  if (!is_free(square)) throw std::logic_error("that square is not free");
  squares_[square - '1'] = mover_;
  mover_ = mover_ == 'X' ? 'O' : 'X';
}

std::string Board::picture() const {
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
    if (cell >= '1' && cell <= '9') cell = at(cell);
  }
  return picture;
}

}  // namespace lc2::rules
