// The LC-2's display as lines of text, and the part of it worth a place on the screen.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "cli/board_accents.hpp"

namespace ttt::cli {

class DisplayPane {
 public:
  void write(std::string_view bytes);

  // At most `height` lines. A program that prints its board again after each move would scroll, so
  // the view starts at the latest board, and keeps it in place however much is printed below.
  std::vector<std::string> view(std::size_t width, std::size_t height) const;

  // What the display would mean, if it were drawn as classic's is.
  const BoardReader& as_usual_board() const { return usual_; }

 private:
  void put(char byte);

  std::deque<std::string> lines_{1};
  std::size_t column_ = 0;
  BoardReader usual_{usual_board()};
};

}  // namespace ttt::cli
