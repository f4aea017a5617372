// The squares that can be pointed at.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lc2/key_decoder.hpp"

namespace ttt::cli {

struct Square {
  std::string keys;  // What choosing it presses.
  std::size_t row;
  std::size_t column;
  bool has_room_around = true;  // A click on the row above or below can mean no other cell.
};

// For a game whose manifest has no board, the squares are the digits in a drawn grid. Choosing one
// presses the digit that it shows, so it is right however the game numbers them.
//
// `top` and `left` are where the lines are on the screen.
std::vector<Square> find_squares(std::span<const std::string> lines, std::size_t top,
                                 std::size_t left);

std::optional<std::string> square_clicked(std::span<const Square> squares,
                                          const lc2::KeyPress& click);

// Where an arrow key leads. With no square to start from, it is the middle one.
std::optional<std::string> square_beyond(std::span<const Square> squares,
                                         std::optional<std::string> from,
                                         lc2::KeyPress::Kind arrow);

}  // namespace ttt::cli
