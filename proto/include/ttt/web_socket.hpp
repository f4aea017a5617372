// WebSocket framing (RFC 6455), for either end and with no I/O: bytes in, messages out. It is to
// the browser's path what framing.hpp is to TCP.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ttt::web_socket {

// Who wrote a frame. A client masks what it sends, and a server does not.
enum class Sender : std::uint8_t { kClient, kServer };

enum class Opcode : std::uint8_t { kMore, kText, kBinary, kClose = 8, kPing, kPong };

enum class CloseCode : std::uint16_t {
  kNormal = 1000,
  kProtocolError = 1002,
  kNotUtf8 = 1007,
  kTooBig = 1009
};

// A Sec-WebSocket-Key, from 16 random bytes.
std::string to_key(std::string_view random);
// The Sec-WebSocket-Accept that answers a Sec-WebSocket-Key.
std::string accept_for(std::string_view key);

void append_message(std::string& out, Sender sender, Opcode opcode, std::string_view payload);
void append_close(std::string& out, Sender sender, CloseCode code);

struct Message {
  Opcode opcode;
  std::string_view payload;
};

// Gathers messages from bytes however they were split. It holds no memory between messages.
class Reader {
 public:
  Reader(Sender sender, std::size_t max_message_bytes)
      : max_message_bytes_(static_cast<std::uint32_t>(max_message_bytes)), sender_(sender) {}

  void feed(std::string_view bytes);

  // The next whole message or control frame, valid until the next call of either function.
  std::optional<Message> next();

  // Why no more will come, if the other end has broken the rules.
  std::optional<CloseCode> failure() const { return failure_; }

 private:
  struct Frame {
    Message part;
    bool is_last;
  };

  std::optional<Message> next_unchecked();
  std::optional<Frame> next_frame();
  bool is_allowed(std::uint8_t first_byte, bool is_masked, std::uint64_t size) const;

  std::string buffer_;
  std::string fragments_;
  std::uint32_t consumed_ = 0;
  std::uint32_t max_message_bytes_;
  std::optional<CloseCode> failure_;
  std::optional<Opcode> fragmented_;  // While a message is arriving in parts.
  Sender sender_;
};

}  // namespace ttt::web_socket
