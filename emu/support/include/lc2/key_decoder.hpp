// Turns the bytes that a terminal sends into key presses and clicks. An arrow or function key is a
// sequence of bytes, and must not reach a program as letters.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lc2 {

inline constexpr std::size_t kLongestPaste = 1000;

struct KeyPress {
  enum class Kind { kCharacter, kNonAscii, kLeft, kRight, kUp, kDown, kHome, kEnd, kClick, kPaste };

  Kind kind = Kind::kCharacter;
  char character = '\0';  // ASCII, with Enter as '\n'; or one byte of another character.
  std::size_t row = 0;    // Of a click, from 0.
  std::size_t column = 0;
  std::string text;  // Of a paste: its first kLongestPaste bytes.

  bool operator==(const KeyPress&) const = default;
};

class KeyDecoder {
 public:
  // Takes the bytes of one read. Other sequences, and Escape itself, are dropped. Text
  // that the terminal marks as pasted becomes one kPaste, however many reads it takes.
  std::vector<KeyPress> decode(std::string_view bytes);

 private:
  enum class State { kGround, kEscape, kSequence, kPaste };

  void take_in_sequence(char byte, std::vector<KeyPress>& keys);
  void take_in_paste(char byte, std::vector<KeyPress>& keys);

  State state_ = State::kGround;
  std::string sequence_;
  std::string pasted_;
  char previous_ = '\0';
};

}  // namespace lc2
