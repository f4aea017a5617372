// IP addresses as limits see them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/network_v6.hpp>

namespace ttt::server {

// An IPv4 address is held in its IPv6-mapped form, so both spellings of one are equal.
using IpAddress = boost::asio::ip::address_v6;

IpAddress to_ip(const boost::asio::ip::address& address);
std::optional<IpAddress> parse_ip(std::string_view text);

// What per-address limits count by: an IPv4 address, or the /64 of an IPv6 one.
std::uint64_t network_of(const IpAddress& address);

// The first and last of the networks that an address or a CIDR block touches. Throws
// std::invalid_argument.
std::pair<std::uint64_t, std::uint64_t> parse_network_range(const std::string& text);
std::string format_network_range(std::uint64_t first, std::uint64_t last);

class Networks {
 public:
  // Each is an address, a CIDR block, `loopback` or `none`. Throws std::invalid_argument.
  explicit Networks(const std::vector<std::string>& texts);

  bool contains(const IpAddress& address) const;

 private:
  std::vector<boost::asio::ip::network_v6> blocks_;
};

}  // namespace ttt::server
