// Accepts connections, and finds out where each really comes from.
#pragma once

#include <functional>
#include <memory>

#include "model/log.hpp"
#include "net/asio.hpp"
#include "net/networks.hpp"
#include "net/waiting_room.hpp"
#include "ttt/address.hpp"

namespace ttt::server {

class Listener {
 public:
  enum class Proxy { kOff, kOptional, kRequired };
  using OnConnection = std::function<void(Socket, const IpAddress&)>;

  // Throws std::runtime_error if it cannot listen; `flag` is the one to suggest changing.
  Listener(asio::io_context& io, const Address& address, std::string_view flag, Proxy proxy,
           std::size_t most_headers_awaited, const Log& log);

  void start(OnConnection on_connection);
  void close();

  // The address that is being listened on. If port 0 was asked for, this has the port that was
  // picked.
  Address address() const;

 private:
  class ProxyReader;

  void accept();
  void back_off(const ErrorCode& error);

  Acceptor acceptor_;
  asio::ip::tcp::endpoint remote_;
  Timer pause_;
  Proxy proxy_;
  const Log& log_;
  OnConnection on_connection_;
  std::shared_ptr<WaitingRoom> awaiting_header_;
  bool is_failing_ = false;
  bool has_missed_header_ = false;
};

}  // namespace ttt::server
