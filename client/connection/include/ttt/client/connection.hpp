// Keeps a Session connected to a server, over TCP or a WebSocket, with or without TLS.
//
//   Connection connection(io, dialer, observer);
//   ChannelId channel = connection.session().open(request);
//   io.run();
//
// It uses the first server that answers, and fails if none does. Once one has, it reconnects by
// itself whenever the link is lost, trying the next server each time. Destroy it only once the
// io_context has stopped.
#pragma once

#include <memory>
#include <string>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "ttt/client/backoff.hpp"
#include "ttt/client/dialer.hpp"
#include "ttt/client/session.hpp"

namespace ttt::client {

class ConnectionObserver : public Observer {
 public:
  virtual void on_connected() {}
  virtual void on_reconnecting(const Hangup& /*why*/) {}
  // It has given up.
  virtual void on_failed(const Hangup& why) = 0;
};

class Connection {
 public:
  // Starts with the server at `first_server`, counted round the dialer's list.
  Connection(boost::asio::io_context& io, const Dialer& dialer, ConnectionObserver& observer,
             std::size_t first_server = 0);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  Session& session() { return session_; }
  const Session& session() const { return session_; }
  const Address& server() const { return dialer_.addresses[server_ % dialer_.addresses.size()]; }
  // Null unless that server is reached through its page.
  const Page* page() const;

  enum class Return : std::uint8_t { kAfterUsualPause, kAtOnce };
  // Closes the link as a fault would.
  void drop(Return when = Return::kAfterUsualPause);

 private:
  struct Link;
  using LinkPtr = std::shared_ptr<Link>;
  using ErrorCode = boost::system::error_code;

  void dial();
  void connect(const LinkPtr& link);
  void shake_hands(const LinkPtr& link);
  void greet(const LinkPtr& link);
  void upgrade(const LinkPtr& link, const Page& page);
  void begin(const LinkPtr& link);
  std::optional<Hangup> receive(Link& link, std::string_view bytes);
  void read(const LinkPtr& link);
  void on_read(const LinkPtr& link, ErrorCode error, std::size_t size);
  void flush();
  void wake_at(Clock::time_point time);
  void on_wake();
  void lose(Hangup hangup);
  bool should_dial_again_at_first(const Hangup& hangup);

  boost::asio::io_context& io_;
  const Dialer& dialer_;
  ConnectionObserver& observer_;
  Session session_;
  LinkPtr link_;  // A handler that holds another is late, and does nothing.
  boost::asio::steady_timer timer_;
  Backoff backoff_;
  std::size_t server_;
  std::size_t untried_servers_;
  bool has_connected_ = false;
  std::optional<Clock::time_point> lost_at_;
};

}  // namespace ttt::client
