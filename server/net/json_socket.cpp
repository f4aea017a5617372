#include "net/json_socket.hpp"

#include <boost/endian/conversion.hpp>
#include <fmt/format.h>

#include "ttt/framing.hpp"
#include "ttt/json.hpp"

namespace ttt::server {

using web_socket::Opcode;

JsonSocket::JsonSocket(std::string_view key)
    : output_(fmt::format("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
                          "Connection: Upgrade\r\nSec-WebSocket-Accept: {}\r\n\r\n",
                          web_socket::accept_for(key))) {}

JsonSocket::Input JsonSocket::receive(std::string_view bytes) {
  Input input;
  reader_.feed(bytes);
  while (const auto message = reader_.next()) {
    if (message->opcode == Opcode::kPing) {
      append(Opcode::kPong, message->payload);
    } else if (message->opcode == Opcode::kClose) {
      input.has_peer_closed = true;
      close();
    } else if (message->opcode != Opcode::kPong && !input.fault && !is_closed_) {
      if (v1::ClientFrame frame; parse_json(message->payload, frame)) {
        append_frame(input.frames, frame);
      } else {
        input.fault = {v1::ERROR_CODE_MALFORMED_FRAME,
                       "the message is not a ttt.v1.ClientFrame in JSON"};
      }
    }
  }
  if (const auto code = reader_.failure()) {
    close(*code);
    input.fault = {code == web_socket::CloseCode::kTooBig ? v1::ERROR_CODE_FRAME_TOO_LARGE
                                                          : v1::ERROR_CODE_MALFORMED_FRAME};
  }
  return input;
}

std::size_t JsonSocket::send(std::string_view frames) {
  constexpr std::size_t kPrefixBytes = 4;
  std::size_t taken = 0;
  while (taken < frames.size() && !is_backed_up()) {
    const std::size_t size =
        boost::endian::load_big_u32(reinterpret_cast<const unsigned char*>(&frames[taken]));
    v1::ServerFrame frame;
    parse_frame(frames.substr(taken + kPrefixBytes, size), frame);
    append(Opcode::kText, to_json(frame));
    taken += kPrefixBytes + size;
  }
  return taken;
}

void JsonSocket::close(web_socket::CloseCode code) {
  if (!std::exchange(is_closed_, true)) append_close(output_, web_socket::Sender::kServer, code);
}

void JsonSocket::sent(std::size_t bytes) {
  output_.erase(0, bytes);
  if (output_.empty()) output_.shrink_to_fit();
}

void JsonSocket::append(Opcode opcode, std::string_view payload) {
  if (!is_closed_) append_message(output_, web_socket::Sender::kServer, opcode, payload);
}

}  // namespace ttt::server
