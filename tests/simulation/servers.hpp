// One server, or a cluster of them with the network between, and the faults that they suffer.
#pragma once

#include <array>
#include <deque>
#include <list>

#include "simulation/node.hpp"

namespace ttt::simulation {

class Servers {
 public:
  Servers(Dice& dice, Setting setting, Counts& counts);

  Node& pick() { return nodes_[shared_.dice.below(nodes_.size())]; }
  std::deque<Node>& nodes() { return nodes_; }
  server::MemoryStore& store() { return database_.rows; }
  server::Time now() const { return now_; }

  void pass(server::Duration time);
  void take_turns();

  // Close its clients' sockets first. Now and then one of its matches is damaged meanwhile.
  void restart(Node& node, Rumours& rumours);
  void repair();
  void cause_trouble();
  void calm_down();

  // Over all of them, without the connections between them.
  server::Counters counters();

 private:
  struct End {
    Node* node = nullptr;
    std::optional<server::FakeSocket> socket;
    std::string arriving;
  };

  void damage_one(server::NodeId owner, Rumours& rumours);
  void carry(End& from, End& to);

  Database database_;
  const Node::Shared shared_;
  std::deque<Node> nodes_;
  std::list<std::array<End, 2>> pipes_;
  server::Time now_;
  Node* isolated_ = nullptr;  // From the other nodes, but not from the database or clients.
  server::Time isolated_until_;
};

}  // namespace ttt::simulation
