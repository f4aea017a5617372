// How a board stands out in the display's lines: its marks, the last move, the winning line, and
// the square that is pointed at.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/canvas.hpp"
#include "cli/squares.hpp"
#include "ttt/board.hpp"

namespace ttt::cli {

// For a game whose manifest has no board, in case it draws one as classic does.
std::shared_ptr<const Board> usual_board();

// The style of a seat's mark.
const char* colour_of(char mark);

class AccentedLines {
 public:
  // Each line needs a blank at both ends, and the display starts at column `indent`.
  AccentedLines(std::vector<std::string> lines, std::size_t indent, bool has_colour);

  // Does nothing unless all of the reader's latest board is in the lines. Returns the squares that
  // can be played, placed as if the first line were row `top` of the screen.
  std::vector<Square> show_board(const BoardReader& reader, std::size_t top);
  void point_at(std::size_t line, std::size_t column);

  void add_to(Canvas& canvas) const;

 private:
  // How a square stands out: by a style, or with no colour by the characters on each side.
  struct Accent {
    const char* style;
    char before;
    char after;
  };

  std::vector<std::size_t> find_board(const BoardReader& reader) const;
  void accent(std::size_t line, std::size_t column, bool is_last_move, bool is_winning);
  void flank(std::size_t line, std::size_t column, char before, char after);

  std::vector<std::string> lines_;
  std::vector<std::vector<std::string>> styles_;  // One for each character.
  std::size_t indent_;
  bool has_colour_;
};

}  // namespace ttt::cli
