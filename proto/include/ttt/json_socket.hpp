// One end of a WebSocket that carries the protocol as JSON, with no I/O. What lies above sees the
// same bytes as it would from TCP, so every limit holds alike.
#pragma once

#include <string>
#include <string_view>

#include "ttt/web_socket.hpp"

namespace ttt {

class JsonSocket {
 public:
  enum class Fault { kNone, kNotAFrame, kTooBig, kNotAWebSocket };

  struct Input {
    std::string frames;
    Fault fault = Fault::kNone;  // What came after those frames.
    bool has_peer_closed = false;
    std::string wrong_message;  // With kNotAFrame.
  };

  // `first_output` is what is still to be sent of the HTTP that came before.
  JsonSocket(web_socket::Sender own, std::string first_output);

  Input receive(std::string_view bytes);

  // Adds some whole frames to the output, unless much is waiting. Returns how many bytes it took.
  std::size_t send(std::string_view frames);
  // Whatever is sent after this is dropped.
  void close(web_socket::CloseCode code = web_socket::CloseCode::kNormal);

  std::string_view output() const { return output_; }
  void sent(std::size_t bytes);

 private:
  static constexpr std::size_t kMostBytesAtOnce = 16 << 10;

  bool is_backed_up() const { return output_.size() > kMostBytesAtOnce; }
  void append(web_socket::Opcode opcode, std::string_view payload);

  std::string output_;
  web_socket::Sender own_;
  bool is_closed_ = false;
  web_socket::Reader reader_;
};

}  // namespace ttt
