// Compares two servers. Measured one after the other, a server's CPU time varies by more than most
// changes move it. So both run at once on one core, with their loads on another, and whatever slows
// the machine slows both.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"
#include "load/results.hpp"
#include "support/scale.hpp"

namespace ttt::bench {
namespace {

using Servers = std::array<std::optional<Server>, 2>;
using Figures = std::array<double, 2>;

struct Comparison {
  std::string_view what;
  Figures (*measure)(const Servers&, const Words& load_flags);
  Setup setup;
  Words load_flags;
};

struct Played {
  Figures cpu_seconds;
  Figures moves;
};

Played play(const Servers& servers, const Words& load_flags) {
  const Figures before{servers[0]->cpu_seconds(), servers[1]->cpu_seconds()};
  test::Process first(servers[0]->load(load_flags));
  test::Process second(servers[1]->load(load_flags));
  const Figures moves{results_of(first)["moves"], results_of(second)["moves"]};
  return {{servers[0]->cpu_seconds() - before[0], servers[1]->cpu_seconds() - before[1]}, moves};
}

Figures cpu_a_move(const Servers& servers, const Words& load_flags) {
  const auto [seconds, moves] = play(servers, load_flags);
  return {seconds[0] / moves[0], seconds[1] / moves[1]};
}

// A short run has the same handshakes as a long one, so the difference between them has none.
Figures cpu_a_move_once_connected(const Servers& servers, const Words& load_flags) {
  const auto play_for = [&](const char* seconds) {
    Words flags = load_flags;
    flags.insert(flags.end(), {"--duration", seconds});
    return play(servers, flags);
  };
  const Played brief = play_for("1");
  const Played longer = play_for("9");
  const auto figure = [&](std::size_t at) {
    return (longer.cpu_seconds[at] - brief.cpu_seconds[at]) / (longer.moves[at] - brief.moves[at]);
  };
  return {figure(0), figure(1)};
}

Figures memory_a_match(const Servers& servers, const Words& load_flags) {
  const auto measure = [&](const Server& server) {
    const double empty_kib = server.resident_kib();
    test::Process load(server.load(load_flags));
    const int matches = std::stoi(load.await_err_line("holding "));
    const double kib = server.resident_kib() - empty_kib;
    results_of(load);
    return kib / matches;
  };
  return {measure(*servers[0]), measure(*servers[1])};
}

// The comparison's figure divided by the baseline's, from new servers.
double take_ratio(const Comparison& comparison, const Setup& baseline, bool is_ours_first) {
  const std::size_t ours = is_ours_first ? 0 : 1;
  Servers servers;
  for (std::size_t at = 0; at < servers.size(); ++at) {
    Setup setup = at == ours ? comparison.setup : baseline;
    setup.has_own_games = false;  // An older assembler may not take them.
    servers[at].emplace(setup);
  }
  const Figures figures = comparison.measure(servers, comparison.load_flags);
  return figures[ours] / figures[1 - ours];
}

Row compare(const Comparison& comparison, const Setup& baseline, double target,
            std::string_view unit = "x") {
  fmt::print(stderr, "measuring {}\n", comparison.what);
  std::vector<double> ratios(std::max<std::uint64_t>(1, test::from_environment("TTT_RUNS", 4)));
  for (std::size_t run = 0; run < ratios.size(); ++run) {
    ratios[run] = take_ratio(comparison, baseline, run % 2 == 0);
  }
  std::ranges::sort(ratios);
  const double median = (ratios[(ratios.size() - 1) / 2] + ratios[ratios.size() / 2]) / 2;
  return {std::string(comparison.what),
          fmt::format("{:.3f} {} ({:.3f} to {:.3f})", median, unit, ratios.front(), ratios.back()),
          fmt::format("{} x", target), median <= target};
}

const Words flat_out{"--matches", "1000", "--duration", "4"};
const Comparison on_tcp{"CPU a move: TCP, no store", cpu_a_move, {}, flat_out};
const Comparison on_web_socket{
    "CPU a move: WebSocket, no store", cpu_a_move, {.is_web_socket = true}, flat_out};
const Comparison with_sqlite{"CPU a move: TCP, SQLite", cpu_a_move, {.has_store = true}, flat_out};
const Comparison at_human_pace{"CPU a move: WebSocket, SQLite, at a human pace",
                               cpu_a_move,
                               {.has_store = true, .is_web_socket = true},
                               {"--matches", "4000", "--think", "3s", "--duration", "20"}};

// Sharing a core makes both servers dearer, so times come from a server that runs alone.
std::vector<Row> moves_alone() {
  const auto m = medians([]() -> std::vector<double> {
    const Server server(at_human_pace.setup);
    const nlohmann::json results = server.run_load(at_human_pace.load_flags);
    return {results["latency_us"]["p99"],
            server.cpu_seconds() * 1e6 / results["moves"].get<double>(), us_a_move(on_tcp.setup),
            us_a_move(on_web_socket.setup), us_a_move(with_sqlite.setup)};
  });
  std::vector<Row> rows{
      {"p99 at a human pace, alone", load::format_latency(m[0]), "15 ms", m[0] <= 15'000}};
  for (std::size_t at = 1;
       const Comparison* each : {&at_human_pace, &on_tcp, &on_web_socket, &with_sqlite}) {
    rows.push_back({fmt::format("{}, alone", each->what), fmt::format("{:.1f} \u00B5s", m[at++])});
  }
  return rows;
}

}  // namespace

std::vector<Row> against(const std::string& other_bin) {
  // Beyond about 14,000 connections to one address, the kernel is slow to find a free port.
  const Comparison waiting{"Memory a waiting match with its two connections",
                           memory_a_match,
                           {},
                           {"--matches", "6000", "--hold", "0.5"}};
  std::vector<Row> rows;
  for (const Comparison& each : {on_tcp, on_web_socket, with_sqlite, at_human_pace, waiting}) {
    Setup other = each.setup;
    other.server = other_bin + "/ttt-server";
    rows.push_back(compare(each, other, 1.03));
  }
  return rows;
}

std::vector<Row> moves() {
  std::vector<Row> rows;
  for (const auto& [each, target] :
       {std::pair{at_human_pace, 2.2}, {on_tcp, 1.35}, {on_web_socket, 1.35}, {with_sqlite, 1.8}}) {
    rows.push_back(compare(each, twin(each.setup.is_web_socket), target, "x the twin"));
  }
  std::ranges::move(moves_alone(), std::back_inserter(rows));
  return rows;
}

std::vector<Row> tls() {
  std::vector<Row> rows;
  for (const bool is_web_socket : {false, true}) {
    rows.push_back(
        compare({is_web_socket ? "The same on WebSocket" : "CPU a move with TLS, once connected",
                 cpu_a_move_once_connected,
                 {.is_web_socket = is_web_socket, .has_tls = true},
                 {"--matches", "1000"}},
                {.is_web_socket = is_web_socket}, 1.3, "x plain"));
  }
  const auto m = medians([]() -> std::vector<double> {
    const auto cpu_seconds_to_start = [](const Server& server) {
      server.run_load({"--matches", "1000", "--hold", "0"});
      return server.cpu_seconds();
    };
    return {(cpu_seconds_to_start(Server({.has_tls = true})) - cpu_seconds_to_start(Server())) /
            2000};
  });
  rows.push_back({"CPU a TLS handshake", fmt::format("{:.0f} \u00B5s", m[0] * 1e6)});
  return rows;
}

}  // namespace ttt::bench
