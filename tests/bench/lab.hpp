// Starts the programs that the benchmarks measure, all on loopback.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/node.hpp"
#include "support/process.hpp"
#include "support/temporary_directory.hpp"

namespace ttt::bench {

using Words = std::vector<std::string>;

// The server and whatever drives it each get a core of their own, unless they are free.
enum class Core { kServer, kDriver, kAny };

test::Process::Command on_core(Core core, Words words);

// Throws unless it succeeds.
std::string output_of(test::Process& process);

// The path of one of ours.
std::string program(const std::string& name);

double cpu_seconds_of(pid_t process);  // User and system, over all its threads.
double cpu_seconds_of_children();      // Those that have been waited for.

struct Setup {
  bool has_store = false;
  bool is_web_socket = false;
  bool has_tls = false;
  int programs = 0;  // Copies of classic, each at another address and with a word of its own.
  int threads = 1;
  Core core = Core::kServer;
  std::string store_file;  // In place of a new one.
  Words flags;
  bool has_own_games = true;                   // `heavy` and `runaway`.
  std::string server = program("ttt-server");  // Its load always comes from this build.
};

// Native tic-tac-toe that sends the same frames as our server, and does nothing else.
inline Setup twin(bool is_web_socket = false) {
  return {.is_web_socket = is_web_socket, .server = TTT_BENCH_DIR "/twin"};
}

class Server {
 public:
  // It logs at the usual level, to a file.
  explicit Server(const Setup& setup = {});

  test::Process::Command load(const Words& flags) const;
  nlohmann::json run_load(const Words& flags) const;

  const std::string& address() const { return address_; }
  double cpu_seconds() const { return cpu_seconds_of(process_->pid()); }
  double resident_kib() const;
  std::vector<int> sockets_by_thread() const;
  const std::string& http_address() const { return http_address_; }

 private:
  test::TemporaryDirectory directory_;
  std::optional<test::Process> process_;
  std::string address_;
  std::string http_address_;
  Words way_in_;
  Core driver_core_;
};

nlohmann::json results_of(test::Process& load);

// Microseconds of the server's CPU: for a move with 1,000 matches, and for one update to one
// viewer.
double us_a_move(const Setup& setup);
double us_a_delivery(const Setup& setup, int spectators);

// Takes the figures three times, and gives the median of each.
std::vector<double> medians(const std::function<std::vector<double>()>& measure);

}  // namespace ttt::bench
