// The server's real logic, with a clock that stands still until told, and no sockets or threads.
#pragma once

#include <deque>
#include <memory>
#include <sstream>
#include <vector>

#include "match/shard.hpp"
#include "server/memory_store.hpp"

namespace ttt::server {

// The server's end of a connection.
class FakeSocket final : public Link {
 public:
  FakeSocket(Gateway& gateway, Peer peer, std::optional<v1::ErrorCode> over_limit = std::nullopt)
      : gateway_(gateway), session_(gateway.open(*this, peer, over_limit)) {}
  ~FakeSocket() { gateway_.closed(session_); }
  FakeSocket(const FakeSocket&) = delete;
  FakeSocket& operator=(const FakeSocket&) = delete;

  void wake() override {}
  std::string binding() override { return tls_binding; }
  void dial(NodeId node) { gateway_.begin_pipe(session_, node); }
  const Session& session() const { return session_; }
  void receive(std::string_view bytes) { gateway_.received(session_, bytes); }
  std::string take_output(std::size_t most = std::string::npos);

  std::string tls_binding;

 private:
  Gateway& gateway_;
  Session& session_;
};

class FakeServer {
 public:
  enum class Disk { kWorks, kFails, kLosesReplies, kStalls };

  explicit FakeServer(std::uint64_t seed = 1);

  // Starts it from `settings` and a store. If it was running, this is a crash: close every socket
  // first. A node of a cluster starts suspended.
  void start() { start(store); }
  void start(Store& from);

  void set_time(Time time);
  Time now() const { return now_; }
  Shard& shard(std::size_t index) { return *shards_[index % shards_.size()]; }

  // Delivers every message. Returns whether there was any.
  bool settle();
  void tick();

  Tally tally() const;
  std::string log() const { return log_.str(); }

  // What the store's thread would do with one message.
  void answer(StoreMessage& message, Store& from, Disk state, Outbox& answers) const;

  Settings settings;
  MemoryStore store;
  Disk disk = Disk::kWorks;

 private:
  bool deliver(Outbox& outbox);

  std::vector<std::unique_ptr<Shard>> shards_;
  std::deque<StoreMessage> for_store_;
  std::ostringstream log_;
  Time now_ = Time() + std::chrono::hours(1);
};

}  // namespace ttt::server
