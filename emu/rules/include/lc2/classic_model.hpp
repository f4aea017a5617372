// What `classic` must print, byte for byte, in answer to each key.
#pragma once

#include <string>

#include "lc2/board.hpp"

namespace lc2::rules {

class ClassicModel {
 public:
  static const std::string& opening();

  std::string press(char key);

  const Board& board() const { return board_; }
  bool is_over() const { return has_quit_ || board_.standing() != Standing::kInProgress; }

 private:
  std::string prompt() const;

  Board board_;
  bool has_quit_ = false;
};

}  // namespace lc2::rules
