// Closed-loop load for a floor server on 127.0.0.1. Server cost is read from the server's own
// CPU clock, so it stays meaningful when the driver or a neighbour is the bottleneck.
//
//   driver PORT SERVER_PID PAIRS SECONDS
#include <time.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "wire.hpp"

namespace {

constexpr double kMaxSeconds = 5;

double seconds_on(clockid_t clock) {
  timespec time;
  wire::must(clock_gettime(clock, &time), "clock_gettime");
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

double now() {
  return seconds_on(CLOCK_MONOTONIC);
}

class Meter {
 public:
  explicit Meter(pid_t server) {
    wire::must(-clock_getcpuclockid(server, &server_clock_), "clock_getcpuclockid");
    server_start_ = seconds_on(server_clock_);
  }

  void report(std::size_t operations) const {
    const auto count = static_cast<double>(operations);
    const double wall = now() - wall_start_;
    const double server = seconds_on(server_clock_) - server_start_;
    const double driver = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - driver_start_;
    std::printf("ops=%zu per_s=%.0f server_us=%.2f server_busy=%.2f driver_us=%.2f", operations,
                count / wall, server * 1e6 / count, server / wall, driver * 1e6 / count);
  }

 private:
  clockid_t server_clock_;
  double server_start_;
  double driver_start_ = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  double wall_start_ = now();
};

long resident_bytes(pid_t process) {
  long size = 0, resident = 0;
  std::ifstream("/proc/" + std::to_string(process) + "/statm") >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

int connect_to(std::uint16_t port) {
  const int fd = wire::must(socket(AF_INET, SOCK_STREAM, 0), "socket");
  wire::disable_nagle(fd);
  const sockaddr_in address = wire::loopback(port);
  wire::must(connect(fd, reinterpret_cast<const sockaddr*>(&address), sizeof address), "connect");
  return fd;
}

struct Pair {
  std::array<int, 2> sockets;
  int mover = 0;
  std::size_t bytes_due = 0;
  double moved_at = 0;

  void move() {
    static constexpr char kMove[wire::kMoveBytes] = {};
    moved_at = now();
    bytes_due = 2 * wire::kScreenBytes;
    wire::must(send(sockets[mover], kMove, sizeof kMove, MSG_NOSIGNAL), "send");
    mover ^= 1;
  }
};

// Each pair makes its next move once both members have the whole previous screen.
void run_moves(std::uint16_t port, pid_t server, std::size_t pair_count, double seconds) {
  const long idle_bytes = resident_bytes(server);
  const int poller = wire::must(epoll_create1(0), "epoll_create1");
  std::vector<Pair> pairs(pair_count);
  std::vector<Pair*> pair_of_fd;
  for (Pair& pair : pairs) {
    for (int& fd : pair.sockets) {
      fd = connect_to(port);
      pair_of_fd.resize(fd + 1);
      pair_of_fd[fd] = &pair;
      wire::watch_readable(poller, fd);
    }
  }
  usleep(300'000);  // Lets the server accept and pair the backlog.

  std::vector<float> round_trips;
  std::array<epoll_event, 256> events;
  const Meter meter(server);
  const double deadline = now() + std::min(seconds, kMaxSeconds);
  for (Pair& pair : pairs) pair.move();
  while (now() < deadline) {
    const int ready = wire::must(epoll_wait(poller, events.data(), events.size(), 100), "wait");
    for (const epoll_event& event : std::span(events.data(), ready)) {
      char buffer[1024];
      Pair& pair = *pair_of_fd[event.data.fd];
      pair.bytes_due -= wire::must(recv(event.data.fd, buffer, sizeof buffer, 0), "recv");
      if (pair.bytes_due > 0) continue;
      round_trips.push_back(static_cast<float>(now() - pair.moved_at));
      pair.move();
    }
  }
  meter.report(round_trips.size());

  const auto stalled =
      std::ranges::count_if(pairs, [&](const Pair& pair) { return pair.moved_at < deadline - 1; });
  std::ranges::sort(round_trips);
  std::printf(" p50_us=%.0f p99_us=%.0f stalled=%td rss_per_conn=%zu\n",
              round_trips.at(round_trips.size() / 2) * 1e6,
              round_trips.at(round_trips.size() * 99 / 100) * 1e6, stalled,
              (resident_bytes(server) - idle_bytes) / (2 * pair_count));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fputs("usage: driver PORT SERVER_PID PAIRS SECONDS\n", stderr);
    return EXIT_FAILURE;
  }
  run_moves(std::stoi(argv[1]), std::stoi(argv[2]), std::stoul(argv[3]), std::stod(argv[4]));
}
