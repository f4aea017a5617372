// A game's board, as its manifest describes it. Nothing here knows any game's rules: a board is
// only what the program drew. client/web/cells.js is the twin of this file, and
// tests/data/board_cases.json holds both to the same answers.
//
//   std::optional<BoardReader> reader = reader_for(rules);
//   reader->read(more_of_the_display);
//   if (reader->is_playable(cell)) press(reader->keys_for(cell));
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ttt/v1/ttt.pb.h"

namespace ttt {

class Board {
 public:
  static constexpr std::size_t kMostLines = 40;
  static constexpr std::size_t kLongestLine = 120;
  static constexpr std::size_t kMostCells = 400;
  static constexpr std::size_t kMostKeys = 4;  // For one cell.

  // Where a cell, or the mark of a group, is drawn.
  struct Place {
    std::size_t line;  // Of the picture.
    std::size_t column;
    int x = 0;  // In a grid with no gaps.
    int y = 0;
    std::string keys;
    std::optional<std::size_t> group;  // Only of a cell.
  };

  // Throws std::invalid_argument, with a sentence for the manifest's author.
  explicit Board(v1::Board description);

  // With the defaults filled in.
  const v1::Board& description() const { return description_; }
  std::span<const Place> cells() const { return cells_; }
  std::span<const Place> groups() const { return groups_; }

  std::size_t line_count() const { return description_.picture_size(); }
  // Whether a line of the display looks like that line of the picture.
  bool fits(std::size_t line, std::string_view text) const;
  bool is_mark(char shown) const;
  // Every key that a move could press.
  std::string all_keys() const;

 private:
  void give_keys();

  v1::Board description_;
  std::vector<Place> cells_;
  std::vector<Place> groups_;
};

// Follows a display from its start. Cells are counted from 0.
class BoardReader {
 public:
  static constexpr std::size_t kMostMovesKept = 2'000;

  explicit BoardReader(std::shared_ptr<const Board> board) : board_(std::move(board)) {}

  void read(std::string_view display);

  const Board& board() const { return *board_; }
  // What each cell, and each group, shows on the latest board. Both are empty before the first.
  const std::string& cells() const { return cells_; }
  const std::string& groups() const { return groups_; }
  // The cells that got a new mark when the marks last changed.
  const std::vector<std::size_t>& last_move() const { return last_move_; }
  // One cell for each move so far.
  const std::vector<std::size_t>& moves() const { return moves_; }
  // Of a board with groups, these are groups. Otherwise they are cells.
  std::vector<std::size_t> winning_line() const;

  bool is_playable(std::size_t cell) const;
  // What to press now, to play a cell that is playable.
  std::string keys_for(std::size_t cell) const;
  // The line that a player program reads, with its line end: "X X.O.X...O 1 3 5 9".
  std::string position_for(v1::Seat seat) const;

 private:
  void take_line();
  void take_board();

  std::shared_ptr<const Board> board_;
  std::string line_;                // It is being printed.
  std::vector<std::string> lines_;  // Of the board that is being printed.
  std::string cells_;
  std::string groups_;
  std::vector<std::size_t> last_move_;
  std::vector<std::size_t> moves_;
};

// Nothing, if the rules have no board that this release can read.
std::optional<BoardReader> reader_for(const v1::Rules& rules);

}  // namespace ttt
