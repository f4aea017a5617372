// The measures of a cluster. Its nodes, database and clients all share this machine's cores.
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>

#include "bench/lab.hpp"
#include "bench/measures.hpp"
#include "load/results.hpp"
#include "support/node.hpp"
#include "support/postgres.hpp"
#include "support/socket.hpp"

namespace ttt::bench {
namespace {

using test::Node;
using test::Process;
using Clock = std::chrono::steady_clock;

struct Cluster {
  Cluster() {
    for (Node& node : nodes) {
      node.bin = program("");
      node.launch(database.url(), {"--threads", "1", "--log-level", "error"});
    }
    for (Node& node : nodes) node.await_ready();
    for (Node& node : nodes) test::await_true([&] { return node.metric("ttt_nodes_linked") == 3; });
  }

  // The node with the only live match comes first.
  std::array<Node*, 3> from_owner() {
    std::array order{nodes.data(), &nodes[1], &nodes[2]};
    std::ranges::partition(order, [](const Node* node) { return node->metric("ttt_matches") > 0; });
    return order;
  }

  double node_cpu_seconds() const {
    double seconds = 0;
    for (const Node& node : nodes) seconds += cpu_seconds_of(node.process->pid());
    return seconds;
  }

  double database_cpu_seconds() const {
    double seconds = 0;
    std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", database.pid()));
    for (pid_t child = 0; children >> child;) seconds += cpu_seconds_of(child);
    return seconds;
  }

  test::TemporaryDirectory state;
  test::Postgres database;
  std::array<Node, 3> nodes;
};

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// From the signal until a player who was connected to the match's node has had a key answered.
double failover_seconds(int signal_number) {
  Cluster cluster;
  const Words environment{"XDG_STATE_HOME=" + cluster.state.path()};
  Process first({{program("ttt"), "solo", "--server", cluster.nodes[0].address}, environment});
  first.end_input().await_exit();
  const auto [owner, second, third] = cluster.from_owner();
  Process player({{program("ttt"), "resume", "--server", owner->address + ',' + second->address},
                  environment});
  player.type("h").await_out("Level: hard");

  const Clock::time_point start = Clock::now();
  owner->process->signal(signal_number);
  if (signal_number == SIGSTOP) owner->process->await_stop();
  if (signal_number == SIGTERM) player.await_err_line("stopping");
  player.type("p").await_out("Level: perfect");
  return seconds_since(start);
}

double median_round_trip_us(const std::string& address) {
  test::Socket socket(address);
  socket.send(test::kHello).send(fmt::format("channel: 1 resume {{ token: '{:~<16}' }}", "bench"));
  socket.await([&] { return socket.inbox.view().state.players_size() > 0; });
  std::vector<double> times(500);
  for (double& time : times) {
    const std::uint32_t number = socket.inbox.player(v1::SEAT_O).next_key();
    const std::string key =
        test::frame(fmt::format("channel: 1 key {{ number: {} key: 101 }}", number));
    const Clock::time_point start = Clock::now();
    socket.send_bytes(key).await(
        [&] { return socket.inbox.player(v1::SEAT_O).next_key() > number; });
    time = 1e6 * seconds_since(start);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

std::vector<double> relaying() {
  Cluster cluster;
  test::Socket host(cluster.nodes[0].address);
  host.send(test::kHello)
      .send(fmt::format("channel: 1 host {{ {} game: 'solo' }}", test::as("bench")));
  host.await([&] { return !host.inbox.view().display.empty(); });
  const auto [owner, second, third] = cluster.from_owner();
  const double local = median_round_trip_us(owner->address);
  const double relayed = median_round_trip_us(second->address);
  return {relayed / local, relayed, local};
}

std::vector<double> under_load() {
  Cluster cluster;
  const auto wal_bytes = [&] {
    return std::stod(cluster.database.sql("SELECT pg_current_wal_lsn() - '0/0'"));
  };
  const std::array before{wal_bytes(), cluster.database_cpu_seconds(), cluster.node_cpu_seconds()};
  Process load(
      on_core(Core::kAny,
              {program("ttt-load"), "--json", "--matches", "1000", "--duration", "6", "--server",
               fmt::format("{},{},{}", cluster.nodes[0].address, cluster.nodes[1].address,
                           cluster.nodes[2].address)}));
  const nlohmann::json results = results_of(load);
  const double moves = results["moves"];
  const double database_cpu = cluster.database_cpu_seconds() - before[1];
  return {1e6 * database_cpu / moves, (wal_bytes() - before[0]) / moves,
          1e6 * (cluster.node_cpu_seconds() - before[2]) / moves, results["moves_per_second"]};
}

}  // namespace

std::vector<Row> cluster() {
  const auto over = medians([]() -> std::vector<double> {
    return {failover_seconds(SIGKILL), failover_seconds(SIGTERM), failover_seconds(SIGSTOP)};
  });
  const auto relay = medians(relaying);
  const auto cost = medians(under_load);
  return {{"Failover, from killing a match's node to a move accepted",
           fmt::format("{:.2f} s", over[0]), "10 s", over[0] <= 10},
          {"The same when it drains", fmt::format("{:.2f} s", over[1])},
          {"The same when it falls silent", fmt::format("{:.2f} s", over[2]), "2 s", over[2] <= 2},
          {"A relayed move against a local one, one at a time",
           fmt::format("{:.2f} x ({} against {})", relay[0], load::format_latency(relay[1]),
                       load::format_latency(relay[2]))},
          {"Three nodes, 1,000 matches: the database a move",
           fmt::format("{:.0f} \u00B5s of CPU, {:.0f} bytes of WAL", cost[0], cost[1])},
          {"The nodes a move, together",
           fmt::format("{:.0f} \u00B5s of CPU, at {:.0f} moves a second", cost[2], cost[3])}};
}

}  // namespace ttt::bench
