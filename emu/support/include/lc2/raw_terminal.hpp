// While a RawTerminal lives, standard input delivers single keys with no echo. The terminal is
// put back by the destructor, by Ctrl-Z (until the program is resumed), and by any fatal signal
// that the program does not handle itself. There can be only one at a time.
#pragma once

#include <csignal>
#include <vector>

namespace lc2 {

class RawTerminal {
 public:
  enum class Screen { kShared, kAlternate };

  explicit RawTerminal(Screen screen);
  ~RawTerminal();
  RawTerminal(const RawTerminal&) = delete;
  RawTerminal& operator=(const RawTerminal&) = delete;

 private:
  std::vector<int> handled_signals_;
};

// True on a terminal that shows colour, unless NO_COLOR is set.
bool wants_colour(int descriptor);

}  // namespace lc2
