#include "lc2/classic_model.hpp"

namespace lc2::rules {
namespace {

constexpr const char* kHalting = "\n----- Halting the processor ----- \n";

}  // namespace

const std::string& ClassicModel::opening() {
  static const std::string text = Board().picture() + ClassicModel().prompt();
  return text;
}

std::string ClassicModel::press(char key) {
  const std::string echo{key, '\n'};
  if (key == 'q') {
    has_quit_ = true;
    return echo + kHalting;
  }
  if (key < '1' || key > '9') return echo + "Invalid input\n" + prompt();
  if (!board_.is_free(key)) return echo + "Space occupied\n" + prompt();

  board_.play(key);
  const std::string drawn = echo + board_.picture();
  switch (board_.standing()) {
    case Standing::kXWon: return drawn + "X wins!\n" + kHalting;
    case Standing::kOWon: return drawn + "O wins!\n" + kHalting;
    case Standing::kDrawn: return drawn + "Cat Game!\n" + kHalting;
    case Standing::kInProgress: break;
  }
  return drawn + prompt();
}

std::string ClassicModel::prompt() const {
  return board_.mover() + std::string(" - Which square? [1-9] ");
}

}  // namespace lc2::rules
