// One simulated server process. The shards, the CommitQueue and the LeaseKeeper are the real ones;
// this stands in for their threads and for the database.
#pragma once

#include "cluster/lease_keeper.hpp"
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
  };

  // Its port stands for its address.
  Node(const Shared& shared, const server::Limits& limits, Setting setting, std::uint16_t port);

  // Close every socket first. The database misses a quiet crash until the lease runs out.
  void restart(bool is_noticed = true, const std::function<void(server::NodeId)>& while_down = {});
  void set_time(server::Time now);
  void take_turns();
  void calm_down();

  server::FakeServer& server() { return server_; }
  server::Gateway& gateway(std::size_t shard) { return server_.shard(shard).gateway(); }
  bool is_running() const { return now_ >= paused_until; }

  server::Disk disk = server::Disk::kWorks;
  server::Time paused_until;
  server::Time cut_from_database_until;

 private:
  using Action = server::LeaseKeeper::Action;

  void keep_lease();
  std::optional<Action> carry_out(Action action);
  Action renew();
  void leave_cluster(bool is_noticed);
  void deliver(server::Outbox& from);
  void run_store();

  const Shared& shared_;
  server::FakeServer server_;
  std::uint16_t port_;
  server::Time now_;
  std::optional<server::LeaseKeeper> keeper_;
  std::optional<Action> action_;  // Nothing, while the keeper pauses.
  server::Time action_due_;
  server::NodeId id_ = server::NodeId::kNone;
  std::vector<server::Member> members_;
  std::optional<server::SharedMemoryStore> connection_;  // While it has a lease.
  std::optional<server::FaultyStore> store_;
  std::deque<server::StoreMessage> reads_;
  bool is_in_round_ = false;
  server::Outbox answers_{1};
};

}  // namespace ttt::simulation
