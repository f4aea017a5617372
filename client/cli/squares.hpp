// The squares that can be pointed at: the digits in a drawn grid. Choosing one presses the digit
// that it shows, so it is right however a game numbers them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lc2/key_decoder.hpp"

namespace ttt::cli {

struct Square {
  char key;
  std::size_t row;
  std::size_t column;
};

// `top` and `left` are where the lines are on the screen.
std::vector<Square> find_squares(std::span<const std::string> lines, std::size_t top,
                                 std::size_t left);

std::optional<char> square_clicked(std::span<const Square> squares, const lc2::KeyPress& click);

// Where an arrow key leads. With no square to start from, it is the middle one.
std::optional<char> square_beyond(std::span<const Square> squares, std::optional<char> from,
                                  lc2::KeyPress::Kind arrow);

}  // namespace ttt::cli
