#include "net/admission.hpp"

#include <algorithm>

namespace ttt::server {
namespace {

std::size_t reserve_beyond(std::size_t limit) {
  return std::clamp<std::size_t>(limit / 8, 4, 256);
}

}  // namespace

Descriptors::Descriptors(std::size_t limit, std::size_t threads, bool has_http,
                         bool has_proxy_protocol)
    : http(has_http ? std::clamp<std::size_t>(limit / 8, 1, 8192) : 0),
      proxy_headers(has_proxy_protocol ? std::clamp<std::size_t>(limit / 32, 1, 4096) : 0),
      // The store and the threads need some too.
      connections(limit - std::min(limit / 2, 64 + 3 * threads) - http - 2 * proxy_headers) {}

Admission::Admission(const Limits& limits, std::size_t descriptors)
    : limit_(std::min<std::size_t>(
          limits.connections, descriptors - std::min(descriptors, reserve_beyond(descriptors)))),
      limit_per_address_(limits.connections_per_address) {}

Admission::Decision Admission::admit(Peer peer) {
  Decision decision{.is_admitted = true};
  const auto check = [&](std::size_t count, std::size_t limit, v1::ErrorCode code) {
    if (count >= limit) decision.over_limit = code;
    if (count >= limit + reserve_beyond(limit)) decision.is_admitted = false;
  };
  check(count_, limit_, v1::ERROR_CODE_TOO_MANY_CONNECTIONS);
  if (const auto counted = count_by_network_.find(peer.network);
      counted != count_by_network_.end()) {
    check(counted->second, limit_per_address_, v1::ERROR_CODE_TOO_MANY_CONNECTIONS_FROM_ADDRESS);
  }
  if (decision.is_admitted) {
    ++count_;
    if (!peer.is_exempt) ++count_by_network_[peer.network];
  }
  return decision;
}

void Admission::release(Peer peer) {
  --count_;
  if (!peer.is_exempt && --count_by_network_[peer.network] == 0) {
    count_by_network_.erase(peer.network);
  }
}

}  // namespace ttt::server
