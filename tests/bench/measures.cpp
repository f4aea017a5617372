// docs/performance.md explains each measure.
#include "bench/measures.hpp"

#include <thread>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "lc2/files.hpp"
#include "load/chart.hpp"
#include "load/results.hpp"
#include "support/socket.hpp"

namespace ttt::bench {
namespace {

using test::Process;

std::vector<Row> programs() {
  const auto m = medians([]() -> std::vector<double> {
    const double one = us_a_move({.programs = 1});
    const double many = us_a_move({.programs = 500});
    return {many / one, many};
  });
  return {{"CPU a move with 500 different programs in play, against one",
           fmt::format("{:.2f} x ({:.1f} \u00B5s)", m[0], m[1]), "1.3 x", m[0] <= 1.3}};
}

std::vector<Row> idle() {
  static constexpr int kWatchedSeconds = 20;  // Two heartbeats.
  const auto m = medians([]() -> std::vector<double> {
    const Server server;
    const double empty_kib = server.resident_kib();
    Process load(server.load({"--matches", "8000", "--hold", std::to_string(kWatchedSeconds + 1)}));
    load.await_err_line("holding ");
    const double cpu_before = server.cpu_seconds();
    std::this_thread::sleep_for(std::chrono::seconds(kWatchedSeconds));
    std::vector figures{(server.resident_kib() - empty_kib) / 8000,
                        100 * (server.cpu_seconds() - cpu_before) / kWatchedSeconds};
    results_of(load);
    return figures;
  });
  return {{"Memory a waiting match with its two connections, at 8,000",
           fmt::format("{:.2f} KiB", m[0]), "8 KiB", m[0] <= 8},
          {"CPU with those waiting, heartbeats on", fmt::format("{:.2f}% of a core", m[1]), "5%",
           m[1] <= 5}};
}

struct Held {
  double kib_a_match;
  double us_a_move;
  double seconds;
};

// Throws unless all are live at once, and then are played out with no error.
Held hold(int matches, bool has_store) {
  const Server server({.has_store = has_store});
  const double empty_kib = server.resident_kib();
  const double cpu_before = server.cpu_seconds();
  Process load(
      server.load({"--matches", std::to_string(matches), "--connections", "100", "--hold", "0.2"}));
  const int held = std::stoi(load.await_err_line("holding "));
  const double kib = (server.resident_kib() - empty_kib) / matches;
  const nlohmann::json results = results_of(load);
  if (held != matches || results["games"] != matches) throw std::runtime_error(load.out);
  return {kib, (server.cpu_seconds() - cpu_before) * 1e6 / results["moves"].get<double>(),
          results["seconds"]};
}

std::vector<Row> million() {
  std::vector<Row> rows;
  for (const bool has_store : {false, true}) {
    const Held held = hold(1'000'000, has_store);
    rows.push_back({has_store ? "The same with SQLite"
                              : "1,000,000 live matches, then all played out (one run)",
                    fmt::format("no error; {:.2f} GiB, {:.0f} s of play",
                                held.kib_a_match * 1e6 / (1 << 20), held.seconds),
                    has_store ? "" : "no error"});
  }
  return rows;
}

std::vector<Row> scale() {
  const auto m = medians([]() -> std::vector<double> {
    const Held few = hold(10'000, false);
    const Held many = hold(100'000, false);
    return {many.us_a_move / few.us_a_move, many.us_a_move, many.kib_a_match / few.kib_a_match,
            many.kib_a_match};
  });
  return {{"CPU a move, 100,000 matches against 10,000",
           fmt::format("{:.2f} x ({:.1f} \u00B5s)", m[0], m[1]), "1.3 x", m[0] <= 1.3},
          {"Memory a match, the same", fmt::format("{:.2f} x", m[2]), "1.3 x", m[2] <= 1.3},
          {"Memory a match, at 100,000", fmt::format("{:.2f} KiB", m[3]), "1.9 KiB", m[3] <= 1.9}};
}

std::vector<Row> spectators() {
  const auto m = medians([]() -> std::vector<double> {
    const double move = us_a_move(twin());
    const double us = us_a_delivery({}, 5000);
    return {us / move, us};
  });
  return {{"CPU a delivery, one match with 5,000 spectators",
           fmt::format("{:.2f} x the twin's move ({:.1f} \u00B5s)", m[0], m[1]), "0.6 x",
           m[0] <= 0.6}};
}

// Starts the runaway again each time that its budget ends it.
void keep_running_away(const std::stop_token& stop, const std::string& address) {
  test::Socket socket(address);
  socket.send(test::kHello);
  for (int count = 0; !stop.stop_requested(); ++count) {
    socket.send(
        fmt::format("channel: 1 host {{ {} game: 'runaway' }}", test::as(std::to_string(count))));
    while (!socket.next_frame().update().state().has_outcome()) {
    }
  }
}

nlohmann::json results_at(double rate, bool has_runaway) {
  const Server server;
  std::jthread runaway;
  if (has_runaway) runaway = std::jthread(keep_running_away, server.address());
  return server.run_load(
      {"--matches", "1000", "--duration", "4", "--rate", fmt::format("{:.0f}", rate)});
}

double saturating_rate() {
  return Server().run_load({"--matches", "1000", "--duration", "3"})["moves_per_second"];
}

std::vector<Row> latency() {
  const auto m = medians([]() -> std::vector<double> {
    const double rate = saturating_rate();
    const nlohmann::json alone = results_at(rate / 2, false);
    const nlohmann::json beside = results_at(rate / 2, true);
    return {rate, alone["latency_us"]["p99"], beside["latency_us"]["p99"], alone["stolen_cpu"]};
  });
  return {
      {"The saturating rate, 1,000 matches, no store", fmt::format("{:.0f} moves a second", m[0])},
      {"p99 at half that rate", load::format_latency(m[1]), "5 ms", m[1] <= 5000},
      {"The same beside a runaway guest", load::format_latency(m[2]), "5 ms", m[2] <= 5000},
      {"Time that the host took from this machine meanwhile", fmt::format("{:.1f}%", 100 * m[3])}};
}

std::vector<Row> plot() {
  load::Chart chart{"Latency against load",
                    "moves a second",
                    {load::format_count},
                    {load::format_latency, true},
                    {{"p50"}, {"p99"}}};
  const double most = saturating_rate();
  for (int tenths = 1; tenths <= 10; ++tenths) {
    const double rate = most * tenths / 10;
    const nlohmann::json latency = results_at(rate, false)["latency_us"];
    for (auto& series : chart.series) series.points.emplace_back(rate, latency[series.name]);
  }
  lc2::write_file(TTT_BENCH_DIR "/latency.svg", to_svg(chart));
  return {{"Latency against load", "build/tests/bench/latency.svg"}};
}

double cpu_seconds_to_run(const Words& command) {
  const double before = cpu_seconds_of_children();
  Process process(on_core(Core::kServer, command));
  if (output_of(process) != "OK") {
    throw std::runtime_error(command.front() + " got the wrong answer");
  }
  return cpu_seconds_of_children() - before;
}

std::vector<Row> emulator() {
  const test::TemporaryDirectory directory;
  const std::string object = directory.path("program.obj");
  std::vector<Row> rows;
  for (const auto& [name, target] : {std::pair{"sieve", 1.5}, {"calls", 1.25}}) {
    Process assembler(
        {{program("lc2"), "asm", fmt::format(TTT_SOURCE_DIR "/tests/bench/programs/{}.asm", name),
          "-o", object}});
    output_of(assembler);
    const auto m = medians([&]() -> std::vector<double> {
      return {cpu_seconds_to_run({TTT_BENCH_DIR "/plain_switch", object}) /
              cpu_seconds_to_run({program("lc2"), "run", object})};
    });
    rows.push_back({fmt::format("`lc2 run` on `{}.asm`", name),
                    fmt::format("{:.2f} x the plain interpreter", m[0]),
                    fmt::format("{} x", target), m[0] >= target});
  }
  return rows;
}

std::vector<Row> threads() {
  const auto rate = [](int count) -> double {
    return Server({.threads = count, .core = Core::kAny})
        .run_load({"--matches", "200", "--duration", "4", "--game", "heavy"})["moves_per_second"];
  };
  const auto m = medians([&]() -> std::vector<double> { return {rate(2) / rate(1)}; });
  return {{"Two threads against one, heavy guests", fmt::format("{:.2f} x", m[0]), "1.6 x",
           m[0] >= 1.6}};
}

std::vector<Row> peers() {
  std::vector<Row> rows;
  for (const char* peer : {"colyseus-flush", "boardgame.io"}) {
    Process driver(on_core(Core::kAny, {TTT_SOURCE_DIR "/tests/bench/peers/run.sh", peer}));
    const auto results = nlohmann::json::parse(output_of(driver));
    rows.push_back({fmt::format("{} {} (one run)", peer, results["version"].get<std::string>()),
                    fmt::format("{} \u00B5s a move in an open match, {} KiB a match",
                                results["cpu_us_per_move_no_setup"].dump(),
                                results["rss_kib_per_idle_match"].dump())});
  }
  rows.push_back({"Ours on WebSocket, with setting up (one run)",
                  fmt::format("{:.0f} \u00B5s a move", us_a_move({.is_web_socket = true}))});
  return rows;
}

constexpr auto kMeasures = std::to_array<Measure>({{"build", build},
                                                   {"moves", moves},
                                                   {"web", web},
                                                   {"tls", tls},
                                                   {"programs", programs},
                                                   {"idle", idle},
                                                   {"million", million},
                                                   {"scale", scale},
                                                   {"spectators", spectators},
                                                   {"latency", latency},
                                                   {"fairness", fairness},
                                                   {"inspect", inspect},
                                                   {"search", search},
                                                   {"players", players},
                                                   {"events", events},
                                                   {"mine", own_matches},
                                                   {"emulator", emulator},
                                                   {"debugger", debugger},
                                                   {"threads", threads},
                                                   {"cluster", cluster},
                                                   {"plot", plot},
                                                   {"peers", peers, false},
                                                   {"k6", k6, false}});

}  // namespace

std::span<const Measure> measures() {
  return kMeasures;
}

}  // namespace ttt::bench
