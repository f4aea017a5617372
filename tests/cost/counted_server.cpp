#include "cost/counted_server.hpp"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "lc2/files.hpp"
#include "support/node.hpp"

namespace ttt::test {

CountedServer::CountedServer(bool has_store) {
  // LD_PRELOAD cannot name a path with a space in it, which the checkout's may have.
  const std::string counter = directory_.write("counter.so", lc2::read_file(TTT_COUNTER));
  const std::string count =
      directory_.write("allocations", std::string(sizeof(std::uint64_t), '\0'));
  // With -D the process that starts as strace becomes the server, so it can be killed as usual.
  process_.emplace(Process::Command{
      {"strace", "-D", "-f", "-qq", "-o", directory_.path("trace"), "-E", "LD_PRELOAD=" + counter,
       "-E", "TTT_ALLOCATIONS=" + count, bin_dir() + "/ttt-server", "--listen", "127.0.0.1:0",
       "--http", "127.0.0.1:0", "--threads", "1", "--store",
       has_store ? directory_.path("store.db") : "none"}});
  address = process_->await_out_line("listening tcp ");
  http_address = process_->await_out_line("listening http ");
}

Cost CountedServer::take_cost() {
  // One thread may wake another that has already been looked at, but then the trace has grown.
  Cost total;
  await_true([&] {
    const std::streamoff bytes_before = trace_bytes_read_;
    const bool was_asleep = is_asleep();
    total = read_total();
    return was_asleep && trace_bytes_read_ == bytes_before;
  });
  const Cost before = std::exchange(taken_, total);
  return {total.system_calls - before.system_calls, total.allocations - before.allocations};
}

bool CountedServer::is_asleep() const {
  for (const auto& thread :
       std::filesystem::directory_iterator(fmt::format("/proc/{}/task", process_->pid()))) {
    std::string status;
    std::getline(std::ifstream(thread.path() / "stat"), status);
    if (status.find(") S ") == std::string::npos) return false;
  }
  return true;
}

Cost CountedServer::read_total() {
  // strace starts a line as a call begins. If another thread's call comes before its end, the end
  // gets a second line, which says "resumed". So the calls are counted by their ends.
  std::ifstream trace(directory_.path("trace"));
  trace.seekg(trace_bytes_read_);
  for (std::string line; std::getline(trace, line) && !trace.eof();) {
    trace_bytes_read_ += std::ssize(line) + 1;
    // How often threads wait for each other depends on how they are scheduled.
    const bool is_futex = line.find(" futex") != std::string::npos;
    if (!is_futex && !line.ends_with("<unfinished ...>")) ++system_calls_;
  }
  Cost total{.system_calls = system_calls_};
  std::memcpy(&total.allocations, lc2::read_file(directory_.path("allocations")).data(),
              sizeof total.allocations);
  return total;
}

}  // namespace ttt::test
