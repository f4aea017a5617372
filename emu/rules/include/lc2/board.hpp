// The rules of tic-tac-toe in C++: an independent check on the LC-2 programs. The server never
// links this; there, the guest is the only referee.
#pragma once

#include <array>
#include <string>

namespace lc2::rules {

// Numbered as EVALBOARD's result.
enum class Standing { kInProgress, kXWon, kOWon, kDrawn };

// Row by row. A free square holds its own digit.
using Squares = std::array<char, 9>;
inline constexpr Squares kNoMarks{'1', '2', '3', '4', '5', '6', '7', '8', '9'};

constexpr bool is_square(char key) {
  return key >= '1' && key <= '9';
}

// The free squares.
std::string digits_in(const Squares& squares);
// Who has three in a line. It never gives a draw.
Standing standing_by_lines(const Squares& squares);
// The eleven lines that `classic` draws.
std::string picture_of(const Squares& squares);

class Board {
 public:
  // Squares are the keys '1' to '9', row by row. Any other key is not a free square.
  bool is_free(char square) const;
  std::string free_squares() const;

  // 'X', 'O', or for a free square its own digit.
  char at(char square) const { return squares_.at(square - '1'); }
  char mover() const { return mover_; }
  Standing standing() const;

  // Throws std::logic_error unless the square is free.
  void play(char square);

  std::string picture() const;

  auto operator<=>(const Board&) const = default;

 private:
  Squares squares_ = kNoMarks;
  char mover_ = 'X';
};

}  // namespace lc2::rules
