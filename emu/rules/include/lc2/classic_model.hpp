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
  char mover() const { return board_.mover(); }
  Standing standing() const { return board_.standing(); }
  bool is_over() const { return has_quit_ || standing() != Standing::kInProgress; }
  // The keys that would be taken now, apart from `q`.
  std::string valid_keys() const { return board_.free_squares(); }

 private:
  Board board_;
  bool has_quit_ = false;
};

}  // namespace lc2::rules
