// Turns a WebSocket's JSON messages into a session's frames, and back. The gateway sees the same
// bytes as it would from TCP, so every limit holds alike.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/refusal.hpp"
#include "ttt/web_socket.hpp"

namespace ttt::server {

class JsonSocket {
 public:
  struct Input {
    std::string frames;
    std::optional<Refusal> fault;  // What came after those frames made no sense.
    bool has_peer_closed = false;
  };

  // Its output begins with the HTTP response that accepts this Sec-WebSocket-Key.
  explicit JsonSocket(std::string_view key);

  Input receive(std::string_view bytes);

  // Adds some of a session's whole frames to the output. Returns how many bytes of them it took.
  std::size_t send(std::string_view frames);
  // Whatever is sent after this is dropped.
  void close(web_socket::CloseCode code = web_socket::CloseCode::kNormal);

  std::string_view output() const { return output_; }
  void sent(std::size_t bytes);
  // Each ping adds to the output, so a peer that does not read must not be read from.
  bool is_backed_up() const { return output_.size() > kMostBytesAtOnce; }

 private:
  // Room for the largest binary frame in base 64, with its field names.
  static constexpr std::size_t kMostMessageBytes = 4096;
  static constexpr std::size_t kMostBytesAtOnce = 16 << 10;

  void append(web_socket::Opcode opcode, std::string_view payload);

  web_socket::Reader reader_{web_socket::Sender::kClient, kMostMessageBytes};
  std::string output_;
  bool is_closed_ = false;
};

}  // namespace ttt::server
