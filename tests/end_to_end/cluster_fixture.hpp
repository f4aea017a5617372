// Three real nodes on a real PostgreSQL. Clients are given all three, in order.
#pragma once

#include <array>

#include <fmt/format.h>

#include "end_to_end/fixture.hpp"
#include "support/postgres.hpp"

namespace ttt::test {

class Cluster : public Programs {
 protected:
  void TearDown() override {
    Programs::TearDown();
    for (Node& node : nodes) {
      if (!node.process) continue;
      node.process->signal(SIGTERM);
      EXPECT_EQ(node.process->await_exit(), 0) << node.process->err;
      EXPECT_THAT(node.process->err, Not(HasSubstr(Postgres::kPassword)));
    }
  }

  void launch(Node& node) {
    // Under a sanitizer, on a busy machine, a node may stall for longer than the usual lease.
    Words words = flags;
    for (const auto& [flag, time] : {std::pair{"--lease", "4s"}, {"--heartbeat", "2s"}}) {
      if (std::ranges::count(flags, flag) == 0) words.insert(words.end(), {flag, time});
    }
    node.launch(&node == nodes.data() ? first_url : other_url, words);
  }

  void start_nodes(const Words& more = {}) {
    flags.insert(flags.end(), more.begin(), more.end());
    for (Node& node : nodes) launch(node);
    for (Node& node : nodes) node.await_ready();
    address = fmt::format("{},{},{}", nodes[0].address, nodes[1].address, nodes[2].address);
  }

  void await_whole() const {
    await_true([this] {
      return std::ranges::all_of(nodes, [](const Node& node) {
        return node.metric("ttt_nodes_linked") == 3 && node.metric("ttt_nodes") == 3;
      });
    });
  }

  // The node that has the only live match.
  Node& owner() {
    const std::string where = database.sql(
        "SELECT address FROM ttt_nodes JOIN ttt_matches ON owner = ttt_nodes.id WHERE ended_at IS "
        "NULL");
    return nodes.at(std::ranges::find(nodes, where, &Node::address) - nodes.begin());
  }

  Node& after(const Node& node, std::size_t steps = 1) {
    return nodes[(&node - nodes.data() + steps) % 3];
  }

  Postgres database;
  std::string first_url = database.url();
  std::string other_url = database.url();
  Words flags{"--threads", "2"};
  std::array<Node, 3> nodes;
};

}  // namespace ttt::test
