#include "net/networks.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <stdexcept>

#include <boost/endian/conversion.hpp>

namespace ttt::server {
namespace {

constexpr IpAddress kMappedPrefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
constexpr unsigned kMappedPrefixBits = 96;

bool shares_prefix(const IpAddress& left, const IpAddress& right, unsigned bits) {
  const unsigned whole = bits / 8;
  return std::equal(left.begin(), left.begin() + whole, right.begin()) &&
         (bits % 8 == 0 || (left[whole] ^ right[whole]) >> (8 - bits % 8) == 0);
}

}  // namespace

std::optional<IpAddress> parse_ip(std::string_view text) {
  const std::string terminated(text);
  IpAddress address{};
  if (inet_pton(AF_INET, terminated.c_str(), address.data()) == 1) return from_ipv4(address.data());
  if (inet_pton(AF_INET6, terminated.c_str(), address.data()) == 1) return address;
  return std::nullopt;
}

IpAddress from_ipv4(const void* four_bytes) {
  IpAddress address = kMappedPrefix;
  std::memcpy(&address[kMappedPrefixBits / 8], four_bytes, 4);
  return address;
}

std::uint64_t network_of(const IpAddress& address) {
  const bool is_ipv4 = shares_prefix(address, kMappedPrefix, kMappedPrefixBits);
  return boost::endian::load_big_u64(&address[is_ipv4 ? 8 : 0]);
}

Networks::Networks(const std::vector<std::string>& texts) {
  for (const std::string& text : texts) {
    if (text == "loopback") {
      add("127.0.0.0/8");
      add("::1");
    } else if (text != "none") {
      add(text);
    }
  }
}

void Networks::add(std::string_view text) {
  const std::string_view host = text.substr(0, text.find('/'));
  const std::optional<IpAddress> address = parse_ip(host);
  const unsigned most_bits = host.find(':') == std::string_view::npos ? 32 : 128;
  unsigned bits = most_bits;
  bool is_valid = address.has_value();
  if (host != text) {
    const auto [end, error] = std::from_chars(host.end() + 1, text.end(), bits);
    is_valid &= error == std::errc() && end == text.end() && bits <= most_bits;
  }
  if (!is_valid) {
    throw std::invalid_argument("'" + std::string(text) +
                                "' is not a network such as 10.0.0.0/8, 'loopback' or 'none'");
  }
  blocks_.push_back({*address, 128 - most_bits + bits});
}

bool Networks::contains(const IpAddress& address) const {
  return std::ranges::any_of(blocks_, [&](const Block& block) {
    return shares_prefix(address, block.address, block.prefix_bits);
  });
}

}  // namespace ttt::server
