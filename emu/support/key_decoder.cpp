#include "lc2/key_decoder.hpp"

#include <array>
#include <cstdio>
#include <utility>

namespace lc2 {

std::vector<KeyPress> KeyDecoder::decode(std::string_view bytes) {
  std::vector<KeyPress> keys;
  // Escape at the end of the last read was the key itself, unless a sequence goes on here.
  if (state_ == State::kEscape && !bytes.starts_with('[') && !bytes.starts_with('O')) {
    state_ = State::kGround;
  }
  for (const char byte : bytes) {
    if (state_ == State::kPaste) {
      take_in_paste(byte, keys);
    } else if (byte == '\x1B') {
      state_ = State::kEscape;
    } else if (state_ == State::kEscape) {
      state_ = byte == '[' || byte == 'O' ? State::kSequence : State::kGround;
      sequence_ = byte;
    } else if (state_ == State::kSequence) {
      take_in_sequence(byte, keys);
    } else if ((byte & 0x80) != 0) {
      keys.push_back({KeyPress::Kind::kNonAscii, byte});
    } else if (previous_ != '\r' || (byte != '\n' && byte != '\0')) {  // Enter may be two bytes.
      keys.push_back({.character = byte == '\r' ? '\n' : byte});
    }
    previous_ = byte;
  }
  return keys;
}

void KeyDecoder::take_in_sequence(char byte, std::vector<KeyPress>& keys) {
  using enum KeyPress::Kind;
  constexpr std::size_t kLongest = 32;
  if (sequence_.size() < kLongest) sequence_ += byte;
  if (sequence_.starts_with("[M")) {  // A click, as old terminals report it: three more bytes.
    if (sequence_.size() == 5) state_ = State::kGround;
    return;
  }
  if (byte < '@' || sequence_ == "[[") return;
  state_ = State::kGround;
  if (sequence_.starts_with("[[")) return;  // A function key of the Linux console.
  if (byte >= 'A' && byte <= 'D')
    keys.push_back({std::array{kUp, kDown, kRight, kLeft}[byte - 'A']});
  if (byte == 'H' || sequence_ == "[1~") keys.push_back({kHome});
  if (byte == 'F' || sequence_ == "[4~") keys.push_back({kEnd});
  if (sequence_ == "[200~") {
    state_ = State::kPaste;
    sequence_.clear();
  }
  // The keypad in application mode sends ESC O, and then each key's character plus 64.
  if (sequence_ == "OM") keys.push_back({.character = '\n'});
  if (sequence_.size() == 2 && sequence_[0] == 'O' && byte >= 'j' && byte <= 'y')
    keys.push_back({.character = static_cast<char>(byte - 64)});
  KeyPress click{kClick};
  if (byte == 'M' &&
      std::sscanf(sequence_.c_str(), "[<0;%5zu;%5zu", &click.column, &click.row) == 2) {
    keys.push_back({kClick, '\0', click.row - 1, click.column - 1});
  }
}

void KeyDecoder::take_in_paste(char byte, std::vector<KeyPress>& keys) {
  constexpr std::string_view kEndMark = "\x1B[201~";
  sequence_ += byte;  // It holds what may yet turn out to be the end mark.
  while (!kEndMark.starts_with(sequence_)) {
    if (pasted_.size() < kLongestPaste) pasted_ += sequence_.front();
    sequence_.erase(0, 1);
  }
  if (sequence_ != kEndMark) return;
  state_ = State::kGround;
  keys.push_back({.kind = KeyPress::Kind::kPaste, .text = std::exchange(pasted_, {})});
}

}  // namespace lc2
