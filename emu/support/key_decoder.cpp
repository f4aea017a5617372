#include "lc2/key_decoder.hpp"

namespace lc2 {

std::vector<KeyPress> KeyDecoder::decode(std::string_view bytes) {
  std::vector<KeyPress> keys;
  // Escape at the end of the last read was the key itself, unless a sequence goes on here.
  if (state_ == State::kEscape && !bytes.starts_with('[') && !bytes.starts_with('O')) {
    state_ = State::kGround;
  }
  for (const char byte : bytes) {
    if (byte == '\x1B') {
      state_ = State::kEscape;
    } else if (state_ == State::kEscape) {
      state_ = byte == '[' || byte == 'O' ? State::kSequence : State::kGround;
    } else if (state_ == State::kSequence) {
      // The Linux console's function keys have a second '['.
      if (byte >= '@' && byte != '[') end_sequence(byte, keys);
    } else if ((byte & 0x80) == 0) {
      keys.push_back({.character = byte == '\r' ? '\n' : byte});
    }
    previous_ = byte;
  }
  return keys;
}

void KeyDecoder::end_sequence(char last, std::vector<KeyPress>& keys) {
  using enum KeyPress::Kind;
  state_ = State::kGround;
  if (last == 'D') keys.push_back({kLeft});
  if (last == 'C') keys.push_back({kRight});
  if (last == 'H' || (last == '~' && previous_ == '1')) keys.push_back({kHome});
  if (last == 'F' || (last == '~' && previous_ == '4')) keys.push_back({kEnd});
}

}  // namespace lc2
