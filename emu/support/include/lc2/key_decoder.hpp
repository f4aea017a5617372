// Turns the bytes that a terminal sends into key presses and clicks. An arrow or function key is a
// sequence of bytes, and must not reach a program as letters.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lc2 {

struct KeyPress {
  enum class Kind { kCharacter, kNonAscii, kLeft, kRight, kUp, kDown, kHome, kEnd, kClick };

  Kind kind = Kind::kCharacter;
  char character = '\0';  // ASCII, with Enter as '\n'; or one byte of another character.
  std::size_t row = 0;    // Of a click, from 0.
  std::size_t column = 0;

  bool operator==(const KeyPress&) const = default;
};

class KeyDecoder {
 public:
  // Takes the bytes of one read. Other sequences, and Escape itself, are dropped.
  std::vector<KeyPress> decode(std::string_view bytes);

 private:
  enum class State { kGround, kEscape, kSequence };

  void take_in_sequence(char byte, std::vector<KeyPress>& keys);

  State state_ = State::kGround;
  std::string sequence_;
  char previous_ = '\0';
};

}  // namespace lc2
