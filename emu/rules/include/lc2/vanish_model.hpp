// The rules of `vanish`, and what it must print, byte for byte, in answer to each key.
#pragma once

#include <string>

#include "lc2/board.hpp"

namespace lc2::rules {

class VanishModel {
 public:
  static constexpr int kMostMoves = 100;

  static const std::string& opening();

  std::string press(char key);

  char mover() const { return moves_ % 2 == 0 ? 'X' : 'O'; }
  Standing standing() const;
  bool is_over() const { return has_quit_ || standing() != Standing::kInProgress; }
  // The keys that would be taken now, apart from `q`.
  std::string valid_keys() const;

  // The squares that hold marks, oldest first. The newest is that of the player who just moved.
  const std::string& marks() const { return marks_; }

 private:
  Squares squares() const;
  std::string picture() const;

  std::string marks_;
  int moves_ = 0;
  bool has_quit_ = false;
};

}  // namespace lc2::rules
