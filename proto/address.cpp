#include "ttt/address.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <stdexcept>

namespace ttt {

Address parse_address(std::string_view text, std::uint16_t default_port) {
  const auto invalid = [text](const char* why) {
    return std::invalid_argument("'" + std::string(text) + "' is not HOST:PORT: " + why);
  };
  std::string_view host = text;
  Address address{.port = default_port};
  if (std::ranges::count(text, ':') == 1 || text.find("]:") != std::string_view::npos) {
    host = text.substr(0, text.rfind(':'));
    const std::string_view port = text.substr(host.size() + 1);
    const auto [end, error] = std::from_chars(port.begin(), port.end(), address.port);
    if (error != std::errc() || end != port.end()) {
      throw invalid("the port must be from 0 to 65535");
    }
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const auto belongs = [](unsigned char byte) {
    return std::isalnum(byte) != 0 ||
           std::string_view(".-_:%").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (host.empty() || !std::ranges::all_of(host, belongs)) {
    throw invalid("the host must be a name, an IPv4 address, or an IPv6 address in brackets");
  }
  address.host = host;
  return address;
}

std::string to_string(const Address& address) {
  const bool is_ipv6 = address.host.find(':') != std::string::npos;
  return (is_ipv6 ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

}  // namespace ttt
