// The header of HAProxy's PROXY protocol, versions 1 and 2, which names a connection's real source.
#pragma once

#include <optional>
#include <string_view>

#include "net/networks.hpp"

namespace ttt::server {

struct ProxyHeader {
  bool is_valid = true;
  std::size_t missing_bytes = 0;    // This many can be read without passing the header's end.
  std::optional<IpAddress> source;  // None for the proxy's own health checks.
};

bool could_start_proxy_header(std::string_view bytes);

ProxyHeader parse_proxy_header(std::string_view bytes);

}  // namespace ttt::server
