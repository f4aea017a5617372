// The rules of `ultimate`, and what it must print, byte for byte, in answer to each key.
#pragma once

#include <string>

#include "lc2/board.hpp"

namespace lc2::rules {

// Boards, and the squares of each, are the keys '1' to '9'.
class UltimatePosition {
 public:
  struct Move {
    char board = 0;
    char square = 0;

    bool operator==(const Move&) const = default;
  };

  UltimatePosition() { boards_.fill(kNoMarks); }

  char mover() const { return mover_; }
  Standing standing() const { return standing_; }
  Move last_move() const { return last_move_; }
  const Squares& board(char board) const { return boards_.at(board - '1'); }
  // For each board: its digit while it is open, then the winner's mark, or '#' if it is full.
  const Squares& big_board() const { return big_board_; }

  // Empty once the game is over.
  std::string allowed_boards() const;

  // Throws std::logic_error unless the move is allowed.
  void play(Move move);

 private:
  std::array<Squares, 9> boards_{};
  Squares big_board_ = kNoMarks;
  Move last_move_;
  char mover_ = 'X';
  Standing standing_ = Standing::kInProgress;
};

class UltimateModel {
 public:
  static const std::string& opening();

  std::string press(char key);

  char mover() const { return position_.mover(); }
  Standing standing() const { return position_.standing(); }
  bool is_over() const { return has_quit_ || standing() != Standing::kInProgress; }
  // The keys that would be taken now, apart from `q`.
  std::string valid_keys() const;

 private:
  // Those that are allowed, narrowed to the one that the mover has chosen.
  std::string boards_in_play() const;
  std::string question() const;
  std::string screen() const;
  std::string row_of_screen(int row) const;

  UltimatePosition position_;
  char chosen_board_ = 0;
  bool has_quit_ = false;
};

}  // namespace lc2::rules
