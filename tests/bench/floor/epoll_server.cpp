// The least work a turn-based two-player server can do over TCP: one recv and two sends per
// move, with no parsing, game, timers or allocation.
#include <array>
#include <span>
#include <vector>

#include "wire.hpp"

namespace {

constexpr int kNobody = -1;

class Server {
 public:
  Server() { wire::watch_readable(poller_, listener_); }

  [[noreturn]] void run() {
    std::array<epoll_event, 256> events;
    for (;;) {
      const int ready = wire::must(epoll_wait(poller_, events.data(), events.size(), -1), "wait");
      for (const epoll_event& event : std::span(events.data(), ready)) {
        if (event.data.fd == listener_) {
          admit();
        } else {
          serve(event.data.fd);
        }
      }
    }
  }

 private:
  struct Seat {
    int opponent = kNobody;
    std::size_t unanswered_bytes = 0;
  };

  void admit() {
    const int fd = wire::must(accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK), "accept");
    if (seats_.size() <= static_cast<std::size_t>(fd)) seats_.resize(fd + 1);
    seats_[fd] = Seat{.opponent = waiting_};
    if (waiting_ == kNobody) {
      waiting_ = fd;
    } else {
      seats_[waiting_].opponent = fd;
      waiting_ = kNobody;
    }
    wire::watch_readable(poller_, fd);
  }

  void serve(int fd) {
    char buffer[64];
    const ssize_t received = recv(fd, buffer, sizeof buffer, 0);
    if (received <= 0) return dismiss(fd);

    Seat& seat = seats_[fd];
    seat.unanswered_bytes += received;
    for (; seat.unanswered_bytes >= wire::kMoveBytes; seat.unanswered_bytes -= wire::kMoveBytes) {
      show_screen(fd);
      if (seat.opponent != kNobody) show_screen(seat.opponent);
    }
  }

  // The driver keeps one screen in flight per socket, so the send buffer cannot fill. A send
  // to a departed peer fails here and is cleaned up by that socket's next recv.
  static void show_screen(int fd) { send(fd, wire::kScreen, wire::kScreenBytes, MSG_NOSIGNAL); }

  void dismiss(int fd) {
    if (seats_[fd].opponent != kNobody) seats_[seats_[fd].opponent].opponent = kNobody;
    if (waiting_ == fd) waiting_ = kNobody;
    close(fd);
  }

  int listener_ = wire::listen_and_announce();
  int poller_ = wire::must(epoll_create1(0), "epoll_create1");
  int waiting_ = kNobody;
  std::vector<Seat> seats_;  // Indexed by file descriptor.
};

}  // namespace

int main() {
  Server().run();
}
