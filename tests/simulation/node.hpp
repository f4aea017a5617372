// One simulated server process, with what its store's thread and its lease's thread would do.
#pragma once

#include <deque>

#include "server/fake_server.hpp"
#include "server/shared_memory_store.hpp"
#include "simulation/bot.hpp"
#include "simulation/simulation.hpp"

namespace ttt::simulation {

struct Database : server::MemoryDatabase {
  struct Lease {
    server::Member member;
    server::Time ends_at;
  };

  std::map<server::NodeId, Lease> leases;
  std::uint32_t last_node = 0;
};

class Node {
 public:
  struct Shared {
    Dice& dice;
    Database& database;
    Counts& counts;
    Planted planted;
  };

  // Its port stands for its address.
  Node(const Shared& shared, const server::Limits& limits, Setting setting, std::uint16_t port);

  // Close every socket first. The database misses a quiet crash until the lease runs out.
  void restart(bool is_noticed = true);
  void set_time(server::Time now);
  void take_turns();
  void calm_down();

  server::FakeServer& server() { return server_; }
  server::Gateway& gateway(std::size_t shard) { return server_.shard(shard).gateway(); }
  bool is_running() const { return now_ >= paused_until; }

  server::FakeServer::Disk disk = server::FakeServer::Disk::kWorks;
  server::Time paused_until;
  server::Time cut_from_database_until;

 private:
  void keep_lease();
  void join();
  void end_term(bool is_noticed);
  void deliver(server::Outbox& from);
  void run_store();

  const Shared& shared_;
  server::FakeServer server_;
  std::uint16_t port_;
  server::Time now_;
  std::optional<server::SharedMemoryStore> store_;  // While it has a lease.
  server::NodeId id_ = server::NodeId::kNone;
  server::Time lease_ends_at_;
  bool is_spent_ = false;
  std::deque<server::StoreMessage> for_store_;
  std::vector<server::Save> uncommitted_;
  server::Outbox answers_{1};
};

}  // namespace ttt::simulation
