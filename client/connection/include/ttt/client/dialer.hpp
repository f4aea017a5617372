// Where the servers are and how to reach them. Any number of connections can share one.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ttt/address.hpp"

namespace boost::asio::ssl {
class context;
}

namespace ttt::client {

// The way to a server through its page's address: a WebSocket, which passes through web proxies.
struct Page {
  std::string authority;  // For the Host header.
  std::string path;       // Of the page, ending in a slash.
};

struct Dialer {
  Dialer() = default;
  // `servers` is HOST[:PORT][,HOST[:PORT]...]. Throws std::invalid_argument.
  explicit Dialer(std::string_view servers);

  // Checks certificates against `ca_file`, or the system's if it is empty. Throws
  // std::runtime_error.
  void use_tls(const std::string& ca_file);

  std::vector<Address> addresses;
  std::shared_ptr<boost::asio::ssl::context> tls;
  std::chrono::seconds give_up_after{600};  // Of trying to reconnect.
  std::map<std::size_t, Page> pages;        // For those addresses, by index, that are of a page.
  std::string forwarded_for;                // The visitor, if this is a proxy in front of a page.
  // How long to go on dialling a server that answers the very first Hello with a passing trouble.
  std::chrono::seconds patience_at_first{0};
  // The server was there a moment ago, so a first dial that fails is treated as a lost link.
  bool is_returning = false;
};

// A secret that names a seat. Save it before asking for one.
std::string make_token();

}  // namespace ttt::client
