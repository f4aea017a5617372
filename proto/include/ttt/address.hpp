// HOST:PORT, as the command lines of both ends take it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ttt {

inline constexpr std::uint16_t kDefaultPort = 7306;

struct Address {
  std::string host;
  std::uint16_t port = kDefaultPort;

  bool operator==(const Address&) const = default;
};

// Takes `host`, `host:port`, `::1` or `[::1]:port`. Throws std::invalid_argument.
Address parse_address(std::string_view text, std::uint16_t default_port = kDefaultPort);

// As a listener's address, it stands for every address of the machine.
inline bool is_wildcard(const Address& address) {
  return address.host == "0.0.0.0" || address.host == "::";
}

std::string to_string(const Address& address);

}  // namespace ttt
