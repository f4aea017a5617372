#include "net/proxy_header.hpp"

#include <algorithm>

namespace ttt::server {
namespace {

using namespace std::string_view_literals;

constexpr auto kTextSignature = "PROXY "sv;
constexpr auto kBinarySignature = "\r\n\r\n\0\r\nQUIT\n"sv;
constexpr ProxyHeader kInvalid{.is_valid = false};

bool agrees_with(std::string_view signature, std::string_view bytes) {
  return signature.starts_with(bytes.substr(0, signature.size()));
}

ProxyHeader parse_text(std::string_view line) {
  constexpr std::size_t kLongest = 107;
  if (!line.ends_with("\r\n")) {
    return line.size() < kLongest ? ProxyHeader{.missing_bytes = 1} : kInvalid;
  }
  line.remove_prefix(kTextSignature.size());
  if (line.starts_with("UNKNOWN")) return {};
  if (!line.starts_with("TCP4 ") && !line.starts_with("TCP6 ")) return kInvalid;
  line.remove_prefix("TCP4 "sv.size());
  const std::optional<IpAddress> source = parse_ip(line.substr(0, line.find(' ')));
  return {.is_valid = source.has_value(), .source = source};
}

template <typename Kind>
IpAddress address_at(std::string_view bytes) {
  typename Kind::bytes_type address{};
  std::ranges::copy(bytes.substr(0, address.size()), address.begin());
  return to_ip(Kind(address));
}

ProxyHeader parse_binary(std::string_view bytes) {
  constexpr std::size_t kFixedBytes = 16;
  constexpr std::size_t kLongest = 4096;
  constexpr unsigned kLocal = 0x20;
  constexpr unsigned kProxied = 0x21;
  constexpr unsigned kTcpOverIpv4 = 0x11;
  constexpr unsigned kTcpOverIpv6 = 0x21;
  if (bytes.size() < kFixedBytes) return {.missing_bytes = kFixedBytes - bytes.size()};

  const auto byte = [&](std::size_t at) -> unsigned {
    return static_cast<unsigned char>(bytes[at]);
  };
  const std::size_t size = kFixedBytes + (byte(14) << 8 | byte(15));
  if (size > kLongest || (byte(12) != kLocal && byte(12) != kProxied)) return kInvalid;
  if (bytes.size() < size) return {.missing_bytes = size - bytes.size()};
  if (byte(12) == kLocal || (byte(13) != kTcpOverIpv4 && byte(13) != kTcpOverIpv6)) return {};

  const std::string_view addresses = bytes.substr(kFixedBytes);
  const bool is_ipv4 = byte(13) == kTcpOverIpv4;
  if (addresses.size() < (is_ipv4 ? 12 : 36)) return kInvalid;  // Two addresses and two ports.
  return {.source = is_ipv4 ? address_at<boost::asio::ip::address_v4>(addresses)
                            : address_at<boost::asio::ip::address_v6>(addresses)};
}

}  // namespace

bool could_start_proxy_header(std::string_view bytes) {
  return agrees_with(kTextSignature, bytes) || agrees_with(kBinarySignature, bytes);
}

ProxyHeader parse_proxy_header(std::string_view bytes) {
  if (!could_start_proxy_header(bytes)) return kInvalid;
  if (bytes.size() < kTextSignature.size()) {
    return {.missing_bytes = kTextSignature.size() - bytes.size()};
  }
  return bytes.starts_with(kTextSignature) ? parse_text(bytes) : parse_binary(bytes);
}

}  // namespace ttt::server
