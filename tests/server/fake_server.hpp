// The server's real logic, with a clock that stands still until told, and no sockets or threads.
#pragma once

#include <memory>
#include <sstream>
#include <vector>

#include "games/catalogue.hpp"
#include "server/faulty_store.hpp"
#include "server/memory_store.hpp"
#include "shard/shard.hpp"
#include "store/commit_queue.hpp"

namespace ttt::server {

// The server's end of a connection.
class FakeSocket final : public Transport {
 public:
  FakeSocket(Gateway& gateway, Peer peer, std::optional<v1::ErrorCode> over_limit = std::nullopt)
      : endpoint_(&gateway.open(*this, peer, over_limit)) {}
  FakeSocket(PeerLinks& links, NodeId dialled) : endpoint_(&links.open(*this, dialled)) {}
  ~FakeSocket() { endpoint_->closed(); }
  FakeSocket(const FakeSocket&) = delete;
  FakeSocket& operator=(const FakeSocket&) = delete;

  void wake() override {}
  void resume() override {}
  std::string binding() override { return tls_binding; }
  const Endpoint& endpoint() const { return *endpoint_; }
  void receive(std::string_view bytes) { endpoint_ = &endpoint_->received(bytes); }
  std::string take_output(std::size_t most = std::string::npos);

  std::string tls_binding;

 private:
  Endpoint* endpoint_;
};

class FakeServer {
 public:
  explicit FakeServer(std::uint64_t seed = 1);

  // Starts it from `settings` and a store. If it was running, this is a crash: close every socket
  // first. A node of a cluster starts suspended.
  void start() {
    start(store);
    settle();
  }
  // For a caller that has a store of its own, and takes the turns itself.
  void start(Store& from);

  void set_time(Time time);
  Time now() const { return now_; }
  Shard& shard(std::size_t index) { return *shards_[index % shards_.size()]; }

  // Takes turns until every message is delivered and every chore done, though a long step may have
  // slices left. Returns whether there was anything to do.
  bool settle();
  void tick();

  Counters counters() const;
  std::string log() const { return log_.str(); }

  void join_cluster(const NodeIdentity& identity, const std::vector<Member>& members,
                    const StartingState& state = {});
  CommitQueue& queue() { return *queue_; }
  // Takes what the shards have for the store.
  void post_to_store(Outbox& answers);

  Settings settings;
  MemoryStore store;
  Format format = kNewestFormat;
  Disk disk = Disk::kWorks;

 private:
  bool deliver(Outbox& outbox);

  std::vector<std::unique_ptr<Shard>> shards_;
  std::optional<CommitQueue> queue_;
  std::ostringstream log_;
  Time now_ = Time() + std::chrono::hours(1);
};

}  // namespace ttt::server
