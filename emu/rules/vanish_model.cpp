#include "lc2/vanish_model.hpp"

#include "texts.hpp"

namespace lc2::rules {
namespace {

constexpr std::size_t kMostMarks = 6;

}  // namespace

const std::string& VanishModel::opening() {
  static const std::string text = VanishModel().picture() + prompt('X', "square");
  return text;
}

std::string VanishModel::press(char key) {
  const std::string echo{key, '\n'};
  if (key == 'q') {
    has_quit_ = true;
    return echo + kHalting;
  }
  if (!is_square(key)) return echo + kInvalid + prompt(mover(), "square");
  if (marks_.find(key) != std::string::npos) return echo + kOccupied + prompt(mover(), "square");

  marks_ += key;
  ++moves_;
  if (marks_.size() > kMostMarks) marks_.erase(0, 1);
  return echo + picture() + (is_over() ? ending(standing()) : prompt(mover(), "square"));
}

Standing VanishModel::standing() const {
  const Standing standing = standing_by_lines(squares());
  return standing == Standing::kInProgress && moves_ == kMostMoves ? Standing::kDrawn : standing;
}

std::string VanishModel::valid_keys() const {
  return digits_in(squares());
}

Squares VanishModel::squares() const {
  Squares squares = kNoMarks;
  int move = moves_ - static_cast<int>(marks_.size());
  for (const char square : marks_) squares.at(square - '1') = move++ % 2 == 0 ? 'X' : 'O';
  return squares;
}

std::string VanishModel::picture() const {
  Squares shown = squares();
  // A mark is the oldest of three when four or five newer ones are on the board.
  for (std::size_t at = 0; at + 4 < marks_.size(); ++at) {
    char& mark = shown.at(marks_[at] - '1');
    mark = mark == 'X' ? 'x' : 'o';
  }
  return picture_of(shown);
}

}  // namespace lc2::rules
