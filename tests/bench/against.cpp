// Compares this build's server with another build's. Measured one after the other, a server's CPU
// time varies by more than most changes move it. So both run at once on one core, with their loads
// on another, and whatever slows the machine slows both.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"
#include "support/scale.hpp"

namespace ttt::bench {
namespace {

constexpr double kHighestRatio = 1.03;

using Servers = std::array<std::optional<Server>, 2>;
using Figures = std::array<double, 2>;

struct Comparison {
  std::string_view what;
  Figures (*measure)(const Servers&, const Words& load_flags);
  Setup setup;
  Words load_flags;
};

Figures cpu_a_move(const Servers& servers, const Words& load_flags) {
  const Figures before{servers[0]->cpu_seconds(), servers[1]->cpu_seconds()};
  test::Process first(servers[0]->load(load_flags));
  test::Process second(servers[1]->load(load_flags));
  const Figures moves{results_of(first)["moves"], results_of(second)["moves"]};
  return {(servers[0]->cpu_seconds() - before[0]) / moves[0],
          (servers[1]->cpu_seconds() - before[1]) / moves[1]};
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

// This build's figure divided by the other's, from new servers.
double take_ratio(const Comparison& comparison, const std::string& other_bin, bool is_ours_first) {
  const std::size_t ours = is_ours_first ? 0 : 1;
  Servers servers;
  for (std::size_t at = 0; at < servers.size(); ++at) {
    Setup setup = comparison.setup;
    setup.has_own_games = false;  // An older assembler may not take them.
    if (at != ours) setup.bin = other_bin;
    servers[at].emplace(setup);
  }
  const Figures figures = comparison.measure(servers, comparison.load_flags);
  return figures[ours] / figures[1 - ours];
}

Row compare(const Comparison& comparison, const std::string& other_bin) {
  fmt::print(stderr, "measuring {}\n", comparison.what);
  std::vector<double> ratios(std::max<std::uint64_t>(1, test::from_environment("TTT_RUNS", 4)));
  for (std::size_t run = 0; run < ratios.size(); ++run) {
    ratios[run] = take_ratio(comparison, other_bin, run % 2 == 0);
  }
  std::ranges::sort(ratios);
  const double median = (ratios[(ratios.size() - 1) / 2] + ratios[ratios.size() / 2]) / 2;
  return {std::string(comparison.what),
          fmt::format("{:.3f} x ({:.3f} to {:.3f})", median, ratios.front(), ratios.back()),
          fmt::format("{} x", kHighestRatio), median <= kHighestRatio};
}

}  // namespace

std::vector<Row> against(const std::string& other_bin) {
  const Words flat_out{"--matches", "1000", "--duration", "4"};
  const Words human_pace{"--matches", "4000", "--think", "3s", "--duration", "20"};
  // Beyond about 14,000 connections to one address, the kernel is slow to find a free port.
  const Words waiting{"--matches", "6000", "--hold", "0.5"};
  const std::vector<Comparison> comparisons{
      {"CPU a move: TCP, no store", cpu_a_move, {}, flat_out},
      {"CPU a move: WebSocket, no store", cpu_a_move, {.is_web_socket = true}, flat_out},
      {"CPU a move: TCP, SQLite", cpu_a_move, {.has_store = true}, flat_out},
      {"CPU a move: WebSocket, SQLite, at a human pace",
       cpu_a_move,
       {.has_store = true, .is_web_socket = true},
       human_pace},
      {"Memory a waiting match with its two connections", memory_a_match, {}, waiting}};
  std::vector<Row> rows(comparisons.size());
  std::ranges::transform(comparisons, rows.begin(),
                         [&](const Comparison& each) { return compare(each, other_bin); });
  return rows;
}

}  // namespace ttt::bench
