// The native game on bare epoll, for TCP and WebSocket on one port. It prints its address.
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <span>
#include <vector>

#include <openssl/sha.h>

#include "game.hpp"

namespace {

constexpr unsigned kLifetimeSeconds = 600;  // So that a failed run leaves nothing behind.

// A measurement that hit an error is worthless, so every failure is fatal.
int must(int result, const char* what) {
  if (result >= 0) return result;
  std::perror(what);
  std::exit(EXIT_FAILURE);
}

void watch(int poller, int fd) {
  epoll_event event{.events = EPOLLIN, .data = {.fd = fd}};
  must(epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event), "epoll_ctl");
}

// The sockets that it accepts inherit TCP_NODELAY.
int listen_and_announce() {
  const int fd = must(socket(AF_INET, SOCK_STREAM, 0), "socket");
  const int on = 1;
  must(setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "TCP_NODELAY");
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  must(bind(fd, reinterpret_cast<sockaddr*>(&address), size), "bind");
  must(listen(fd, SOMAXCONN), "listen");
  must(getsockname(fd, reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
  for (const char* transport : {"tcp", "http"})
    std::printf("listening %s 127.0.0.1:%u\n", transport, ntohs(address.sin_port));
  std::fflush(stdout);
  return fd;
}

std::vector<int> unsent;

struct Connection : twin::Viewer {
  int fd = -1;
  std::string input, output;

  void write(std::string_view bytes) {
    if (output.empty()) unsent.push_back(fd);
    output += bytes;
  }

  void send(std::string_view frame) override {
    const char high = static_cast<char>(frame.size() >> 8), low = static_cast<char>(frame.size());
    write(!speaks_json         ? std::string{0, 0, high, low}
          : frame.size() < 126 ? std::string{'\x81', low}
                               : std::string{'\x81', 126, high, low});
    write(frame);
  }

  std::size_t size_at(std::size_t at) const {
    return static_cast<unsigned char>(input[at]) << 8 | static_cast<unsigned char>(input[at + 1]);
  }

  // Each returns the bytes that it used, or 0 if more must come.
  std::size_t take_handshake() {
    if (!input.ends_with("\r\n\r\n")) return 0;
    const std::string key =
        input.substr(input.find("Key: ") + 5, 24) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    unsigned char digest[SHA_DIGEST_LENGTH], accept[32];
    EVP_EncodeBlock(accept,
                    SHA1(reinterpret_cast<const unsigned char*>(key.data()), key.size(), digest),
                    sizeof digest);
    write(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: "
        "Upgrade\r\nSec-WebSocket-Accept: " +
        std::string(reinterpret_cast<char*>(accept)) + "\r\n\r\n");
    speaks_json = true;
    return input.size();
  }

  std::size_t take_json() {
    const bool is_long = (input[1] & 127) == 126;
    const std::size_t head = is_long ? 8 : 6, size = is_long ? size_at(2) : input[1] & 127;
    if (input.size() < head + size) return 0;
    for (std::size_t at = 0; at < size; ++at)
      input[head + at] = static_cast<char>(input[head + at] ^ input[head - 4 + at % 4]);
    if ((input[0] & 15) == 1) twin::handle_json(*this, std::string_view(input).substr(head, size));
    return head + size;
  }

  std::size_t take_binary() {
    const std::size_t size = size_at(2);
    if (input.size() < 4 + size) return 0;
    twin::handle_binary(*this, std::string_view(input).substr(4, size));
    return 4 + size;
  }

  bool read() {
    char buffer[2048];
    const ssize_t size = recv(fd, buffer, sizeof buffer, 0);
    if (size > 0) input.append(buffer, size);
    for (std::size_t used = 1; used > 0 && input.size() >= 4; input.erase(0, used))
      used = speaks_json ? take_json() : input[0] == 'G' ? take_handshake() : take_binary();
    return size > 0;
  }
};

}  // namespace

int main() try {
  const int listener = listen_and_announce(), poller = must(epoll_create1(0), "epoll");
  alarm(kLifetimeSeconds);
  watch(poller, listener);
  std::vector<std::unique_ptr<Connection>> connections;
  for (std::array<epoll_event, 1024> events;; unsent.clear()) {
    const int ready = must(epoll_wait(poller, events.data(), events.size(), -1), "wait");
    for (const epoll_event& event : std::span(events.data(), ready)) {
      if (const int fd = event.data.fd; fd == listener) {
        const int accepted = must(accept(listener, nullptr, nullptr), "accept");
        connections.resize(std::max<std::size_t>(connections.size(), accepted + 1));
        connections[accepted] = std::make_unique<Connection>();
        connections[accepted]->fd = accepted;
        watch(poller, accepted);
      } else if (!connections[fd]->read()) {
        connections[fd].reset();
        close(fd);
      }
    }
    for (const int fd : unsent) {
      if (!connections[fd]) continue;
      send(fd, connections[fd]->output.data(), connections[fd]->output.size(), MSG_NOSIGNAL);
      connections[fd]->output.clear();
    }
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "twin: %s\n", error.what());
  return EXIT_FAILURE;
}
