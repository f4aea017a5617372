#include "lc2/classic_model.hpp"

#include "texts.hpp"

namespace lc2::rules {

const std::string& ClassicModel::opening() {
  static const std::string text = Board().picture() + prompt('X', "square");
  return text;
}

std::string ClassicModel::press(char key) {
  const std::string echo{key, '\n'};
  if (key == 'q') {
    has_quit_ = true;
    return echo + kHalting;
  }
  if (!is_square(key)) return echo + kInvalid + prompt(mover(), "square");
  if (!board_.is_free(key)) return echo + kOccupied + prompt(mover(), "square");

  board_.play(key);
  return echo + board_.picture() + (is_over() ? ending(standing()) : prompt(mover(), "square"));
}

}  // namespace lc2::rules
