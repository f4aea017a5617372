#include "support/socket.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <system_error>

#include "lc2/files.hpp"
#include "ttt/address.hpp"

namespace ttt::test {

Socket::Socket(const std::string& address, int receive_buffer, std::uint8_t from)
    : descriptor_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{.tv_sec = 60};
  setsockopt(descriptor_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  if (receive_buffer > 0) {
    setsockopt(descriptor_, SOL_SOCKET, SO_RCVBUF, &receive_buffer, sizeof receive_buffer);
  }
  const sockaddr_in server{.sin_family = AF_INET,
                           .sin_port = htons(parse_address(address).port),
                           .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const sockaddr_in own{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK - 1 + from)}};
  if ((from != 1 && bind(descriptor_, reinterpret_cast<const sockaddr*>(&own), sizeof own) != 0) ||
      connect(descriptor_, reinterpret_cast<const sockaddr*>(&server), sizeof server) != 0) {
    throw std::system_error(errno, std::generic_category(), "connect");
  }
}

Socket::~Socket() {
  close(descriptor_);
}

Socket& Socket::send_bytes(std::string_view bytes) {
  lc2::write_all(descriptor_, bytes, "to the server");
  return *this;
}

void Socket::become_web_socket(const std::string& host) {
  send_bytes(web_socket_request(host)).read_until("\r\n\r\n");
  web_socket_.emplace(web_socket::Sender::kClient, "");
}

Socket& Socket::send_frames(std::string_view frames) {
  if (!web_socket_) return send_bytes(frames);
  while (!frames.empty()) {
    frames.remove_prefix(web_socket_->send(frames));
    send_bytes(web_socket_->output());
    web_socket_->sent(web_socket_->output().size());
  }
  return *this;
}

std::string Socket::read_some() const {
  std::string bytes(65536, '\0');
  const ssize_t size = read(descriptor_, bytes.data(), bytes.size());
  if (size < 0 && errno != ECONNRESET) {
    throw std::system_error(errno, std::generic_category(), "read");
  }
  bytes.resize(std::max<ssize_t>(size, 0));
  return bytes;
}

void Socket::await(const std::function<bool()>& condition) {
  while (!condition()) {
    const std::string bytes = read_some();
    if (bytes.empty()) throw std::runtime_error("the server closed: " + inbox.last_error.message());
    inbox.receive(web_socket_ ? web_socket_->receive(bytes).frames : bytes);
  }
}

v1::ServerFrame Socket::next_frame() {
  await([this] { return inbox.frames.size() > frames_seen_; });
  return inbox.frames[frames_seen_++];
}

std::string Socket::read_until(std::string_view text) {
  std::string bytes;
  while (bytes.find(text) == std::string::npos) {
    const std::string more = read_some();
    if (more.empty()) throw std::runtime_error("the connection ended after: " + bytes);
    bytes += more;
  }
  return bytes;
}

std::string Socket::read_to_end() {
  std::string all;
  for (std::string bytes; !(bytes = read_some()).empty();) all += bytes;
  return all;
}

Socket& Socket::open(std::string_view request) {
  send_frames(frame(kHello) + frame("channel: 1 " + std::string(request)));
  await([this] {
    return inbox.view().state.players_size() > 0 || inbox.view().state.has_event() ||
           inbox.last_error.code() != v1::ERROR_CODE_UNSPECIFIED;
  });
  return *this;
}

Socket& Socket::press(char key) {
  const v1::Seat seat = inbox.view().opened.seat();
  await([&] { return inbox.view().state.turn() == seat; });
  const std::uint32_t number = inbox.player(seat).next_key();
  v1::ClientFrame request;
  request.set_channel(1);
  request.mutable_key()->set_number(number);
  request.mutable_key()->set_key(key);
  std::string bytes;
  append_frame(bytes, request);
  send_frames(bytes).await([&] { return inbox.player(seat).next_key() > number; });
  return *this;
}

std::string web_socket_request(const std::string& host, const std::string& more) {
  return "GET /ws HTTP/1.1\r\nHost: " + host + "\r\n" + more +
         "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
         "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
}

std::string http_get(const std::string& address, const std::string& path,
                     const std::string& preamble) {
  return Socket(address)
      .send_bytes(preamble + "GET " + path + " HTTP/1.1\r\nHost: test\r\n\r\n")
      .read_to_end();
}

}  // namespace ttt::test
