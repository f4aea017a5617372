// One thread of the server: an io_context that carries out what its shard decides.
//
// Reads only feed the gateway. The rest happens once the ready reads are done, in `end_turn`, so
// that under load many messages share a hand-over and many frames share a write.
#pragma once

#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <vector>

#include "net/asio.hpp"
#include "shard/shard.hpp"

namespace ttt::server {

class Connection;

class Worker {
 public:
  // How the worker reaches the rest of the server. It calls these on its own thread.
  struct Routes {
    std::function<void(ShardIndex, std::vector<ShardMessage>)> to_shard;
    std::function<void(std::vector<StoreMessage>&)> to_store;
    std::function<void(UploadJob)> to_assembler;
    std::function<void(Peer)> connection_closed;
    std::function<bool(Time)> holds_lease;  // Only in a cluster.
    TlsContext node_tls;
    bool nodes_need_proxy_header = false;
  };

  Worker(const Settings& settings, ShardIndex index, Routes routes);
  ~Worker();

  // These may be called from any thread.
  asio::io_context& io() { return io_; }
  void post(std::function<void(Shard&)> work);
  void post(std::vector<ShardMessage> messages);
  // Calls `use` on this worker's thread, with the socket moved to it.
  void adopt(Socket socket, std::function<void(Socket)> use);

  // The rest must be called on the worker's own thread. `begin_turn` and `shard` both schedule
  // `end_turn`, and read the clock for the shard. `begin_turn` reads it only once in a turn.
  // An exception in `run` ends the process. Unwinding would wait for the other workers for ever.
  void run() noexcept;
  void begin_turn();
  Shard& shard();
  void start(std::shared_ptr<Connection> connection, Peer peer,
             std::optional<v1::ErrorCode> over_limit);

  void flush_soon(std::shared_ptr<Connection> connection);
  void forget(const Connection& connection);
  void release(Peer peer) const { routes_.connection_closed(peer); }

 private:
  void update_time();
  void tick();
  void end_turn_soon();
  void end_turn();
  void hand_over();
  void flush();

  asio::io_context io_{
      BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO};  // Only its own thread uses its sockets.
  Timer ticker_{io_};
  ShardIndex index_;
  ShardIndex shard_count_;
  Routes routes_;
  Shard shard_;
  std::list<std::shared_ptr<Connection>> connections_;
  std::vector<std::shared_ptr<Connection>> to_flush_;
  std::vector<std::shared_ptr<Connection>> flushing_;
  std::deque<std::shared_ptr<Connection>> to_flush_later_;  // Spectators.
  Time last_reading_ = Time::clock::now();
  Time::duration time_stalled_{};
  bool is_turn_ending_ = false;
};

}  // namespace ttt::server
