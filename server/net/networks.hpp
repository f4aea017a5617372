// IP addresses as limits see them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ttt::server {

// An IPv4 address is held in its IPv6-mapped form, so both spellings of one are equal.
using IpAddress = std::array<unsigned char, 16>;

std::optional<IpAddress> parse_ip(std::string_view text);
IpAddress from_ipv4(const void* four_bytes);

// What per-address limits count by: an IPv4 address, or the /64 of an IPv6 one.
std::uint64_t network_of(const IpAddress& address);

class Networks {
 public:
  // Each is an address, a CIDR block, `loopback` or `none`. Throws std::invalid_argument.
  explicit Networks(const std::vector<std::string>& texts);

  bool contains(const IpAddress& address) const;

 private:
  struct Block {
    IpAddress address;
    unsigned prefix_bits;
  };

  void add(std::string_view text);

  std::vector<Block> blocks_;
};

}  // namespace ttt::server
