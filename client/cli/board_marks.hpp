// The last move and the winning line, in a game that draws and numbers its board as classic does.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::cli {

// Where a row such as " X | 2 | O " has its three squares.
inline constexpr std::array<std::size_t, 3> kColumnsOfSquares{1, 5, 9};

// What those squares show, if the line is such a row.
std::optional<std::string> read_board_row(std::string_view line);

// Follows a display, so that it knows the last move of a match that was joined late too.
class BoardMarks {
 public:
  enum class Emphasis : std::uint8_t { kNone, kLastMove, kWinningLine, kWinningMove };

  void take_line(std::string_view line);

  // The nine squares of the latest board, row by row. Empty before the first.
  const std::string& board() const { return board_; }
  Emphasis emphasis_of(std::size_t square) const;

 private:
  void take_board(std::string board);

  std::string rows_;  // Of the board that is being printed.
  std::string board_;
  std::optional<std::size_t> last_move_;
};

}  // namespace ttt::cli
