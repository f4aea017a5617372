#include "lc2/ultimate_model.hpp"

#include <stdexcept>

#include "texts.hpp"

namespace lc2::rules {
namespace {

bool has(std::string_view keys, char key) {
  return keys.find(key) != std::string_view::npos;
}

char key_at(int row, int column) {
  return static_cast<char>('1' + 3 * row + column);
}

// A free square shows its digit only if it may be played.
char symbol_for(char held, bool is_in_play) {
  return is_square(held) && !is_in_play ? '.' : held;
}

}  // namespace

std::string UltimatePosition::allowed_boards() const {
  if (standing_ != Standing::kInProgress) return "";
  const std::string open = digits_in(big_board_);
  return has(open, last_move_.square) ? std::string{last_move_.square} : open;
}

void UltimatePosition::play(Move move) {
  if (!has(allowed_boards(), move.board) || !has(digits_in(board(move.board)), move.square)) {
    throw std::logic_error("that move is not allowed");
  }
  Squares& squares = boards_.at(move.board - '1');
  squares.at(move.square - '1') = mover_;
  if (standing_by_lines(squares) != Standing::kInProgress) {
    big_board_.at(move.board - '1') = mover_;
  } else if (digits_in(squares).empty()) {
    big_board_.at(move.board - '1') = '#';
  }
  standing_ = standing_by_lines(big_board_);
  if (standing_ == Standing::kInProgress && digits_in(big_board_).empty()) {
    standing_ = Standing::kDrawn;
  }
  last_move_ = move;
  mover_ = mover_ == 'X' ? 'O' : 'X';
}

const std::string& UltimateModel::opening() {
  static const std::string text = UltimateModel().screen() + UltimateModel().question();
  return text;
}

std::string UltimateModel::press(char key) {
  const std::string echo{key, '\n'};
  if (key == 'q') {
    has_quit_ = true;
    return echo + kHalting;
  }
  if (!has(valid_keys(), key)) return echo + (is_square(key) ? kOccupied : kInvalid) + question();

  const std::string boards = boards_in_play();
  chosen_board_ = 0;
  if (boards.size() > 1) {
    chosen_board_ = key;
  } else if (key != '0') {
    position_.play({boards.front(), key});
  }
  return echo + screen() + (is_over() ? ending(standing()) : question());
}

std::string UltimateModel::valid_keys() const {
  std::string boards = boards_in_play();
  if (boards.size() != 1) return boards;
  return digits_in(position_.board(boards.front())) + (chosen_board_ != 0 ? "0" : "");
}

std::string UltimateModel::boards_in_play() const {
  return chosen_board_ != 0 ? std::string{chosen_board_} : position_.allowed_boards();
}

std::string UltimateModel::question() const {
  return prompt(mover(), boards_in_play().size() > 1 ? "board" : "square");
}

std::string UltimateModel::screen() const {
  const std::string in_play = boards_in_play();
  const auto beside = [&](int row) {
    std::string text = " ";
    for (int column = 0; column < 3; ++column) {
      const char board = key_at(row, column);
      text += {' ', symbol_for(position_.big_board().at(board - '1'), has(in_play, board))};
    }
    return text + '\n';
  };
  const std::string rule = "---------+---------+---------";
  std::string text = "\f";
  for (int row = 0; row < 9; ++row) {
    if (row == 3 || row == 6) text += rule + '\n';
    text += row_of_screen(row) + (row < 3 ? beside(row) : "\n");
  }
  return text;
}

std::string UltimateModel::row_of_screen(int row) const {
  const std::string in_play = boards_in_play();
  std::string text;
  for (int column = 0; column < 9; ++column) {
    const UltimatePosition::Move at{key_at(row / 3, column / 3), key_at(row % 3, column % 3)};
    const char symbol =
        symbol_for(position_.board(at.board).at(at.square - '1'), has(in_play, at.board));
    if (column == 3 || column == 6) text += '|';
    text +=
        at == position_.last_move() ? std::string{'[', symbol, ']'} : std::string{' ', symbol, ' '};
  }
  return text;
}

}  // namespace lc2::rules
