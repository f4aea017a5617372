#include "simulation/servers.hpp"

namespace ttt::simulation {

using namespace std::chrono_literals;
using namespace server;

Servers::Servers(Dice& dice, Setting setting, Counts& counts) : shared_{dice, database_, counts} {
  const Limits limits{.queued_bytes = dice.one_in(2) ? 1024U : 65536U,
                      .wrong_invites_per_minute = 6000,
                      .recent_matches = static_cast<std::uint32_t>(dice.below(4)),
                      .work_per_address = dice.one_in(2) ? 20ms : 250ms,
                      .handshake_time = 2s,
                      .heartbeat = 1s,
                      .grace = 6s,
                      .idle_time = 24h,  // So that a stuck match is found, not ended.
                      .waiting_time = 10s,
                      .recent_time = 2s,
                      .lease = 1500ms};
  const std::size_t count = setting == Setting::kCluster ? 2 + dice.below(3) : 1;
  for (std::size_t port = 0; port < count; ++port) {
    nodes_.emplace_back(shared_, limits, setting, static_cast<std::uint16_t>(port));
  }
  now_ = nodes_.front().server().now();
}

void Servers::pass(Duration time) {
  now_ += time;
  for (Node& node : nodes_) node.set_time(now_);
}

void Servers::take_turns() {
  for (Node& node : nodes_) {
    node.take_turns();
    for (const Member& other :
         std::exchange(node.server().shard(kLobbyShard).outbox().for_dialling(), {})) {
      auto& [near, far] = pipes_.emplace_back();
      near.node = &node;
      far.node = &nodes_[other.address.port];
      near.socket.emplace(node.server().shard(kLobbyShard).links(), other.node);
      far.socket.emplace(far.node->gateway(shared_.dice.below(3)), Peer{});
    }
  }
  for (auto& [near, far] : pipes_) {
    carry(near, far);
    carry(far, near);
  }
  pipes_.remove_if([](const auto& ends) { return !ends[0].socket && !ends[1].socket; });
}

void Servers::carry(End& from, End& to) {
  if (from.socket && from.node->is_running()) {
    to.arriving += from.socket->take_output();
    if (from.socket->endpoint().is_closing()) from.socket.reset();
  }
  const bool is_cut = now_ < isolated_until_ && (from.node == isolated_ || to.node == isolated_);
  if (is_cut || !to.socket || !to.node->is_running() || shared_.dice.is_delayed()) return;
  if (to.arriving.empty()) {
    if (!from.socket) to.socket.reset();
    return;
  }
  const std::size_t size = shared_.dice.piece_size();
  to.socket->receive(to.arriving.substr(0, size));
  to.arriving.erase(0, size);
}

void Servers::restart(Node& node, Rumours& rumours) {
  for (auto& ends : pipes_) {
    for (End& end : ends) {
      if (end.node == &node) end.socket.reset();
    }
  }
  node.restart(!shared_.dice.is_hostile || !shared_.dice.one_in(3), [&](NodeId was) {
    if (shared_.dice.is_hostile && shared_.dice.one_in(6)) damage_one(was, rumours);
  });
}

void Servers::damage_one(NodeId owner, Rumours& rumours) {
  std::vector<RecordPtr> own = store().read_index().live;
  if (nodes_.size() > 1) {
    std::erase_if(own,
                  [&](const RecordPtr& each) { return database_.owners.at(each->id) != owner; });
  }
  if (own.empty()) return;
  const MatchRecord& victim = *own[shared_.dice.below(own.size())];
  store().harm(victim,
               shared_.dice.one_in(2) ? MemoryStore::Harm::kRecord : MemoryStore::Harm::kKeys);
  rumours.damaged.insert(to_string(victim.id));
  ++shared_.counts.damaged;
}

void Servers::repair() {
  for (const RecordPtr& record : store().records()) store().harm(*record, MemoryStore::Harm::kNone);
}

void Servers::cause_trouble() {
  Dice& dice = shared_.dice;
  Node& node = pick();
  const Time until = now_ + Duration(dice.below(4000));
  const std::size_t kind = nodes_.size() == 1 ? 0 : dice.below(12);
  if (kind < 3 || node.disk != Disk::kWorks) {
    node.disk = node.disk == Disk::kWorks ? static_cast<Disk>(dice.below(4)) : Disk::kWorks;
  } else if (kind < 5) {
    ++shared_.counts.pauses;
    node.paused_until = until;
  } else if (kind < 7) {
    ++shared_.counts.partitions;
    isolated_ = &node;
    isolated_until_ = until;
  } else if (kind < 9) {
    ++shared_.counts.partitions;
    for (Node& each : nodes_) {
      if (&each == &node || (kind == 8 && dice.one_in(2))) each.cut_from_database_until = until;
    }
  } else if (!pipes_.empty()) {
    ++shared_.counts.drops;
    (*std::next(pipes_.begin(), static_cast<int>(dice.below(pipes_.size()))))[dice.below(2)]
        .socket.reset();
  }
}

void Servers::calm_down() {
  isolated_until_ = {};
  for (Node& node : nodes_) node.calm_down();
}

Counters Servers::counters() {
  Counters total;
  for (Node& node : nodes_) total += node.server().counters();
  total.connections -= nodes_.size() * (nodes_.size() - 1) * 2;
  return total;
}

}  // namespace ttt::simulation
