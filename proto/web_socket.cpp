#include "ttt/web_socket.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <random>
#include <span>
#include <utility>

#include <boost/locale/utf.hpp>
#include <openssl/evp.h>
#include <openssl/sha.h>

namespace ttt::web_socket {
namespace {

// A frame's first byte.
constexpr std::uint8_t kLastBit = 0x80;
constexpr std::uint8_t kExtensionBits = 0x70;
constexpr std::uint8_t kOpcodeBits = 0x0F;

// Its second: the size, or a mark for how many bytes of size follow.
constexpr std::uint8_t kMaskedBit = 0x80;
constexpr std::uint8_t kLongestShort = 125;
constexpr std::uint8_t kTwoSizeBytes = 126;
constexpr std::uint8_t kEightSizeBytes = 127;

using Mask = std::array<char, 4>;

void append_big_endian(std::string& out, std::uint64_t value, int bytes) {
  while (bytes-- > 0) out += static_cast<char>(value >> 8 * bytes);
}

void toggle_mask(std::span<char> payload, const Mask& mask) {
  for (std::size_t at = 0; at < payload.size(); ++at) {
    payload[at] = static_cast<char>(payload[at] ^ mask[at % mask.size()]);
  }
}

// Masks keep a page's script from choosing the bytes that a proxy sees. No script runs here.
Mask next_mask() {
  thread_local std::mt19937 bits{std::random_device()()};
  return std::bit_cast<Mask>(static_cast<std::uint32_t>(bits()));
}

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  // Nearly every message is ASCII, and this loop is vectorised.
  unsigned char all_bits = 0;
  for (const char byte : text) all_bits |= static_cast<unsigned char>(byte);
  if (all_bits < 0x80) return true;
  for (const char* at = text.begin(); at != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.end()))) return false;
  }
  return true;
}

// The others are unassigned, or are only for an application to report with (section 7.4).
bool may_be_sent(unsigned code) {
  return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) ||
         (code >= 3000 && code <= 4999);
}

std::optional<CloseCode> fault_in(Message message) {
  std::string_view text = message.payload;
  if (message.opcode == Opcode::kClose && !text.empty()) {
    const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(text[at]); };
    if (text.size() < 2 || !may_be_sent(byte(0) << 8 | byte(1))) return CloseCode::kProtocolError;
    text.remove_prefix(2);
  } else if (message.opcode != Opcode::kText) {
    return std::nullopt;
  }
  return is_utf8(text) ? std::nullopt : std::optional(CloseCode::kNotUtf8);
}

}  // namespace

std::string to_key(std::string_view random) {
  std::string base64(2 * random.size() + 4, '\0');
  base64.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(base64.data()),
                                reinterpret_cast<const unsigned char*>(random.data()),
                                static_cast<int>(random.size())));
  return base64;
}

std::string accept_for(std::string_view key) {
  const std::string text = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return to_key({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

void append_message(std::string& out, Sender sender, Opcode opcode, std::string_view payload) {
  const std::uint8_t masked = sender == Sender::kClient ? kMaskedBit : 0;
  out += static_cast<char>(kLastBit | static_cast<std::uint8_t>(opcode));
  if (payload.size() <= kLongestShort) {
    out += static_cast<char>(masked | payload.size());
  } else {
    const bool fits_two = payload.size() <= UINT16_MAX;
    out += static_cast<char>(masked | (fits_two ? kTwoSizeBytes : kEightSizeBytes));
    append_big_endian(out, payload.size(), fits_two ? 2 : 8);
  }
  if (sender == Sender::kServer) {
    out += payload;
    return;
  }
  const Mask mask = next_mask();
  out.append(mask.data(), mask.size()).append(payload);
  toggle_mask(std::span(out).last(payload.size()), mask);
}

void append_close(std::string& out, Sender sender, CloseCode code) {
  std::string payload;
  append_big_endian(payload, static_cast<std::uint16_t>(code), 2);
  append_message(out, sender, Opcode::kClose, payload);
}

void Reader::feed(std::string_view bytes) {
  if (!failure_) buffer_.append(bytes);
}

std::optional<Message> Reader::next() {
  const std::optional<Message> message = next_unchecked();
  if (message) failure_ = fault_in(*message);
  return failure_ ? std::nullopt : message;
}

std::optional<Message> Reader::next_unchecked() {
  if (!fragmented_) std::string().swap(fragments_);
  while (const std::optional<Frame> frame = next_frame()) {
    if (frame->is_last && frame->part.opcode != Opcode::kMore) return frame->part;
    if (!fragmented_) fragmented_ = frame->part.opcode;
    fragments_ += frame->part.payload;
    if (frame->is_last) return Message{*std::exchange(fragmented_, std::nullopt), fragments_};
  }
  buffer_.erase(0, std::exchange(consumed_, 0));
  if (buffer_.empty()) buffer_.shrink_to_fit();
  return std::nullopt;
}

std::optional<Reader::Frame> Reader::next_frame() {
  const std::span bytes = std::span(buffer_).subspan(consumed_);
  if (failure_ || bytes.size() < 2) return std::nullopt;
  const auto byte = [&](std::size_t at) { return static_cast<std::uint8_t>(bytes[at]); };

  const bool is_masked = (byte(1) & kMaskedBit) != 0;
  std::uint64_t size = byte(1) & ~kMaskedBit;
  const std::size_t size_end = 2 + (size == kTwoSizeBytes ? 2 : size == kEightSizeBytes ? 8 : 0);
  if (bytes.size() < size_end) return std::nullopt;
  if (size_end > 2) size = 0;
  for (std::size_t at = 2; at < size_end; ++at) size = size << 8 | byte(at);

  const auto opcode = static_cast<Opcode>(byte(0) & kOpcodeBits);
  if (!is_allowed(byte(0), is_masked, size)) {
    failure_ = CloseCode::kProtocolError;
  } else if (opcode < Opcode::kClose && size > max_message_bytes_ - fragments_.size()) {
    failure_ = CloseCode::kTooBig;
  }
  const std::size_t start = size_end + (is_masked ? sizeof(Mask) : 0);
  if (failure_ || bytes.size() < start + size) return std::nullopt;

  const std::span payload = bytes.subspan(start, size);
  if (is_masked) {
    Mask mask{};
    std::memcpy(mask.data(), &bytes[size_end], mask.size());
    toggle_mask(payload, mask);
  }
  consumed_ += static_cast<std::uint32_t>(start + size);
  return Frame{{opcode, {payload.data(), payload.size()}}, (byte(0) & kLastBit) != 0};
}

bool Reader::is_allowed(std::uint8_t first_byte, bool is_masked, std::uint64_t size) const {
  if ((first_byte & kExtensionBits) != 0 || is_masked != (sender_ == Sender::kClient)) return false;
  switch (static_cast<Opcode>(first_byte & kOpcodeBits)) {
    case Opcode::kMore: return fragmented_.has_value();
    case Opcode::kText:
    case Opcode::kBinary: return !fragmented_;
    case Opcode::kClose:
    case Opcode::kPing:
    case Opcode::kPong: return (first_byte & kLastBit) != 0 && size <= kLongestShort;
  }
  return false;
}

}  // namespace ttt::web_socket
