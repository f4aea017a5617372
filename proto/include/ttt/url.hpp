// The addresses of pages. It is not installed, so that other projects need no Boost.URL.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ttt/address.hpp"

namespace ttt {

struct Url {
  Address address;
  std::string authority;  // As a Host header gives it: in lower case, and without a usual port.
  std::string path;
  bool is_secure;
  bool is_web_socket;
};

// Nothing, unless it is an http, https, ws or wss URL.
std::optional<Url> parse_url(std::string_view text);

// `host` is a name or an address, with no port.
bool is_loopback(const std::string& host);

}  // namespace ttt
