#include "bench/lab.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>

#include <fmt/format.h>

#include "lc2/files.hpp"

namespace ttt::bench {
namespace {

// Takes the place of classic's first words after TURN, and of as much padding.
constexpr std::string_view kBusyLoop = R"(TURN    LD    R3, BUSY_OUTER
BUSY_A  LD    R4, BUSY_INNER
BUSY_B  ADD   R4, R4, #-1
        BRp   BUSY_B
        ADD   R3, R3, #-1
        BRp   BUSY_A
        BR    BUSY_END
BUSY_OUTER .FILL #50
BUSY_INNER .FILL #10000
BUSY_END)";

void write_games(const test::TemporaryDirectory& directory) {
  std::string heavy = lc2::read_file(TTT_SOURCE_DIR "/emu/programs/classic.asm");
  std::string loop = lc2::read_file(TTT_SOURCE_DIR "/emu/programs/lib/mainloop.asm");
  heavy.replace(heavy.find(".BLKW #389"), 10, ".BLKW #380");
  heavy.replace(heavy.find("lib/mainloop", heavy.find(".INCLUDE")), 12, "lib/busyloop");
  directory.write("games/heavy.asm", heavy);
  directory.write("games/lib/busyloop.asm", loop.replace(loop.find("\nTURN") + 1, 4, kBusyLoop));
  directory.write("games/runaway.asm", ".ORIG x3000\nSPIN BR SPIN\n.END");
}

// Returns its name.
std::string write_copy(const test::TemporaryDirectory& directory, int number) {
  constexpr int kPlaces = 47;
  std::string source = lc2::read_file(TTT_SOURCE_DIR "/emu/programs/classic.asm");
  source.replace(source.find(".ORIG x3000"), 11,
                 fmt::format(".ORIG x{:X}", 0x3000 + 0x400 * (number % kPlaces)));
  source.replace(source.find(".BLKW #12 "), 9, fmt::format(".FILL #{}\n .BLKW #11", number));
  std::string name = fmt::format("copy{}", number);
  directory.write("games/" + name + ".asm", source);
  return name;
}

std::vector<int> usable_cores() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof set, &set);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

}  // namespace

test::Process::Command on_core(Core core, Words words) {
  if (core != Core::kAny) {
    const int number = core == Core::kServer ? usable_cores().front() : usable_cores().back();
    words.insert(words.begin(), {"taskset", "-c", std::to_string(number)});
  }
  return {.words = std::move(words), .patience = std::chrono::minutes(10)};
}

std::string output_of(test::Process& process) {
  if (process.await_exit() != 0) throw std::runtime_error(process.out + process.err);
  return process.out;
}

std::string program(const std::string& name) {
  return test::bin_dir() + '/' + name;
}

Server::Server(const Setup& setup)
    : driver_core_(setup.core == Core::kAny ? Core::kAny : Core::kDriver) {
  Words words{"sh",
              "-c",
              R"(exec "$@" 2>"$0")",
              directory_.path("log"),
              setup.server,
              "--listen",
              "127.0.0.1:0",
              "--http",
              "127.0.0.1:0",
              "--threads",
              std::to_string(setup.threads),
              "--store",
              setup.has_store ? directory_.path("store.db") : "none"};
  if (!setup.store_file.empty()) words.back() = setup.store_file;
  if (setup.has_own_games) {
    write_games(directory_);
    words.insert(words.end(), {"--games", directory_.path("games")});
  }
  words.insert(words.end(), setup.flags.begin(), setup.flags.end());
  for (int number = 0; number < setup.programs; ++number) {
    way_in_.insert(way_in_.end(), {"--game", write_copy(directory_, number)});
  }
  if (setup.has_tls) {
    const std::string certificate = directory_.path("cert.pem");
    test::Process openssl({{"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj",
                            "/CN=bench", "-addext", "subjectAltName=IP:127.0.0.1", "-out",
                            certificate, "-keyout", certificate + ".key"}});
    output_of(openssl);
    words.insert(words.end(), {"--tls-cert", certificate, "--tls-key", certificate + ".key"});
    way_in_.insert(way_in_.end(), {"--ca", certificate});
  }
  process_.emplace(on_core(setup.core, words));
  address_ = process_->await_out_line("listening tcp ");
  http_address_ = process_->await_out_line("listening http ");
  way_in_.insert(way_in_.end(),
                 {"--server", setup.is_web_socket ? "http://" + http_address_ : address_});
}

test::Process::Command Server::load(const Words& flags) const {
  Words words{program("ttt-load"), "--json"};
  words.insert(words.end(), way_in_.begin(), way_in_.end());
  words.insert(words.end(), flags.begin(), flags.end());
  return on_core(driver_core_, words);
}

// Each thread has an epoll descriptor, for which the kernel lists what it watches.
std::vector<int> Server::sockets_by_thread() const {
  std::vector<int> counts;
  for (const auto& file :
       std::filesystem::directory_iterator(fmt::format("/proc/{}/fdinfo", process_->pid()))) {
    std::ifstream lines(file.path());
    int count = 0;
    for (std::string line; std::getline(lines, line);) count += line.starts_with("tfd:") ? 1 : 0;
    if (count > 0) counts.push_back(count);
  }
  return counts;
}

double us_a_move(const Setup& setup) {
  const Server server(setup);
  const double before = server.cpu_seconds();
  const nlohmann::json results = server.run_load({"--matches", "1000", "--duration", "4"});
  return (server.cpu_seconds() - before) * 1e6 / results["moves"].get<double>();
}

double us_a_delivery(const Setup& setup, int spectators) {
  const Server server(setup);
  const nlohmann::json results = server.run_load(
      {"--matches", "1", "--spectators", std::to_string(spectators), "--duration", "4"});
  const double steps = results["moves"].get<double>() + results["invalid_keys"].get<double>() +
                       results["games"].get<double>();
  return server.cpu_seconds() * 1e6 / (steps * (spectators + 2));
}

nlohmann::json Server::run_load(const Words& flags) const {
  test::Process process(load(flags));
  return results_of(process);
}

double cpu_seconds_of(pid_t process) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("a process that was being measured has gone");
  }
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double cpu_seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double Server::resident_kib() const {
  double pages = 0;
  std::ifstream("/proc/" + std::to_string(process_->pid()) + "/statm") >> pages >> pages;
  return pages * getpagesize() / 1024;
}

nlohmann::json results_of(test::Process& load) {
  return nlohmann::json::parse(output_of(load));
}

std::vector<double> medians(const std::function<std::vector<double>()>& measure) {
  const std::array runs{measure(), measure(), measure()};
  std::vector<double> middles;
  for (std::size_t at = 0; at < runs[0].size(); ++at) {
    std::array figures{runs[0][at], runs[1][at], runs[2][at]};
    std::ranges::sort(figures);
    middles.push_back(figures[1]);
  }
  return middles;
}

}  // namespace ttt::bench
