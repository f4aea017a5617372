#include "net/networks.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include <boost/asio/ip/network_v4.hpp>
#include <boost/endian/conversion.hpp>

namespace ttt::server {
namespace {

namespace ip = boost::asio::ip;

ip::network_v6 parse_block(const std::string& text) {
  if (const auto address = parse_ip(text)) return {*address, 128};
  boost::system::error_code error;
  if (const auto block = ip::make_network_v6(text, error); !error) return block;
  error.clear();
  if (const auto block = ip::make_network_v4(text, error); !error) {
    return {to_ip(block.address()), static_cast<unsigned short>(96 + block.prefix_length())};
  }
  throw std::invalid_argument("'" + text + "' is not a network such as 10.0.0.0/8");
}

}  // namespace

IpAddress to_ip(const ip::address& address) {
  return address.is_v4() ? make_address_v6(ip::v4_mapped, address.to_v4()) : address.to_v6();
}

std::optional<IpAddress> parse_ip(std::string_view text) {
  boost::system::error_code error;
  const ip::address address = ip::make_address(text, error);
  return error ? std::nullopt : std::optional(to_ip(address));
}

std::uint64_t network_of(const IpAddress& address) {
  return boost::endian::load_big_u64(&address.to_bytes()[address.is_v4_mapped() ? 8 : 0]);
}

std::pair<std::uint64_t, std::uint64_t> parse_network_range(const std::string& text) {
  const ip::network_v6 block = parse_block(text);
  const bool is_v4 = block.network().is_v4_mapped();
  const int free_bits = std::max((is_v4 ? 128 : 64) - block.prefix_length(), 0);
  const std::uint64_t first = network_of(block.network());
  return {first, first | (free_bits == 64 ? UINT64_MAX : (std::uint64_t{1} << free_bits) - 1)};
}

std::string format_network_range(std::uint64_t first, std::uint64_t last) {
  const int free_bits = std::popcount(first ^ last);
  if (first >> 32 == 0xFFFF) {
    const std::string address = ip::address_v4(static_cast<std::uint32_t>(first)).to_string();
    return free_bits == 0 ? address : address + '/' + std::to_string(32 - free_bits);
  }
  IpAddress::bytes_type bytes{};
  boost::endian::store_big_u64(bytes.data(), first);
  return IpAddress(bytes).to_string() + '/' + std::to_string(64 - free_bits);
}

Networks::Networks(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    if (text == "loopback") {
      blocks_.insert(blocks_.end(), {parse_block("127.0.0.0/8"), parse_block("::1")});
    } else if (text != "none") {
      blocks_.push_back(parse_block(text));
    }
  }
}

bool Networks::contains(const IpAddress& address) const {
  return std::ranges::any_of(blocks_, [&](const ip::network_v6& block) {
    return ip::network_v6(address, block.prefix_length()).network() == block.network();
  });
}

}  // namespace ttt::server
