// Carries one session's bytes over a socket: one reader, one writer, and one way to stop.
#pragma once

#include <list>
#include <memory>
#include <vector>

#include "match/context.hpp"
#include "match/prefetch.hpp"
#include "match/session.hpp"
#include "net/asio.hpp"

namespace ttt::server {

class Worker;

class Connection : public Link, public std::enable_shared_from_this<Connection> {
 public:
  using Place = std::list<std::shared_ptr<Connection>>::iterator;

  explicit Connection(Worker& worker) : worker_(worker) {}
  virtual ~Connection() = default;

  void start(Place place, Peer peer, std::optional<v1::ErrorCode> over_limit);
  // The same with a socket that is not yet connected, as a pipe to another node.
  void dial(Place place, const Member& other, bool needs_proxy_header);
  void wake() final;

  // Brings the socket into line with the session: writes, reads again, or closes.
  void flush();

  void prefetch() const { server::prefetch(session_, sizeof(Session)); }
  Place place() const { return place_; }
  const std::optional<Peer>& peer() const { return peer_; }  // None if it was dialled here.

 protected:
  // What a transport does. Each of the first three is answered by its `on_` function below.
  virtual void handshake() = 0;
  virtual void read(asio::mutable_buffer buffer) = 0;
  virtual void write(std::string_view bytes) = 0;
  virtual Socket& socket() = 0;
  virtual void finish_writing();

  void on_handshake(const ErrorCode& error);
  void on_read(const ErrorCode& error, std::size_t size);
  void on_written(const ErrorCode& error, std::size_t size);

  // For a transport that has frames of its own, and so reads into its own buffer.
  void on_read(std::string_view bytes);
  void on_unreadable(const Refusal& why);

 private:
  void read_if_wanted();
  void stop();

  Worker& worker_;
  Session* session_ = nullptr;  // Null once stopped.
  Place place_;
  std::optional<Peer> peer_;
  std::vector<char> buffer_;
  bool is_reading_ = true;  // The handshake counts as both.
  bool is_writing_ = true;
  bool is_flush_due_ = false;
  bool has_peer_finished_ = false;
  bool has_finished_writing_ = false;
};

std::shared_ptr<Connection> make_connection(Worker& worker, Socket socket, const TlsContext& tls);

}  // namespace ttt::server
