// The browser's path, beside plain TCP.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"
#include "support/node.hpp"

namespace ttt::bench {
namespace {

std::string against_tcp(double ratio, double us) {
  return fmt::format("{:.2f} x TCP ({:.1f} \u00B5s)", ratio, us);
}

// KiB a match, and the busier thread's share of the sockets.
std::pair<double, double> hold_web_sockets() {
  const Server server({.is_web_socket = true, .threads = 2});
  const double empty_kib = server.resident_kib();
  test::Process load(server.load({"--matches", "8000", "--hold", "1"}));
  load.await_err_line("holding ");
  const double kib = (server.resident_kib() - empty_kib) / 8000;
  const std::vector<int> sockets = server.sockets_by_thread();
  results_of(load);
  return {kib, 100.0 * std::ranges::max(sockets) / std::reduce(sockets.begin(), sockets.end())};
}

}  // namespace

std::vector<Row> web() {
  const auto m = medians([]() -> std::vector<double> {
    const double move = us_a_move({.is_web_socket = true});
    const double move_on_tcp = us_a_move({});
    const double delivery = us_a_delivery({.is_web_socket = true}, 2000);
    const double delivery_on_tcp = us_a_delivery({}, 2000);
    const auto [kib, share] = hold_web_sockets();
    return {move / move_on_tcp, move, delivery / delivery_on_tcp, delivery, kib, share};
  });
  return {{"CPU a move on WebSocket", against_tcp(m[0], m[1]), "1.5 x", m[0] <= 1.5},
          {"CPU a delivery to 2,000 WebSocket spectators", against_tcp(m[2], m[3]), "1.3 x",
           m[2] <= 1.3},
          {"Memory a waiting match on two WebSockets, at 8,000", fmt::format("{:.2f} KiB", m[4]),
           "12 KiB", m[4] <= 12},
          {"Share of the WebSockets on the busier of two threads", fmt::format("{:.0f}%", m[5]),
           "60%", m[5] <= 60}};
}

std::vector<Row> k6() {
  // The generator's microseconds of CPU for each key that the server played.
  const auto cost_of = [](const Server& server, const test::Process::Command& command) {
    const double cpu_before = cpu_seconds_of_children();
    const double moves_before = test::read_metric(server.http_address(), "ttt_moves_total");
    test::Process generator(command);
    output_of(generator);
    return (cpu_seconds_of_children() - cpu_before) * 1e6 /
           (test::read_metric(server.http_address(), "ttt_moves_total") - moves_before);
  };
  const auto m = medians([&]() -> std::vector<double> {
    const Server server({.is_web_socket = true});
    const double theirs = cost_of(
        server, on_core(Core::kDriver, {std::string(TTT_BIN_DIR) + "/../tools/bin/k6", "run",
                                        "--quiet", "--no-usage-report", "--address", "", "--vus",
                                        "100", "--iterations", "100", "--env", "GAMES=30", "--env",
                                        "URL=ws://" + server.http_address() + "/ws",
                                        std::string(TTT_SOURCE_DIR) + "/deploy/k6/play.js"}));
    const double ours = cost_of(server, server.load({"--matches", "100", "--duration", "3"}));
    return {ours / theirs, ours, theirs};
  });
  return {{"The generator's CPU a move on WebSocket: `ttt-load` against k6",
           fmt::format("{:.3f} x ({:.0f} \u00B5s against {:.0f} \u00B5s)", m[0], m[1], m[2]),
           "0.1 x", m[0] <= 0.1}};
}

}  // namespace ttt::bench
