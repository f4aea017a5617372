// Turns the bytes that a terminal sends into key presses. An arrow or function key is a sequence
// of bytes, and must not reach a program as letters.
#pragma once

#include <string_view>
#include <vector>

namespace lc2 {

struct KeyPress {
  enum class Kind { kCharacter, kLeft, kRight, kHome, kEnd };

  Kind kind = Kind::kCharacter;
  char character = '\0';  // ASCII, with Enter as '\n'.

  bool operator==(const KeyPress&) const = default;
};

class KeyDecoder {
 public:
  // Takes the bytes of one read. Other sequences, Escape itself and non-ASCII keys are dropped.
  std::vector<KeyPress> decode(std::string_view bytes);

 private:
  enum class State { kGround, kEscape, kSequence };

  void end_sequence(char last, std::vector<KeyPress>& keys);

  State state_ = State::kGround;
  char previous_ = '\0';
};

}  // namespace lc2
