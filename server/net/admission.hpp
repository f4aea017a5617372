// Counts connections, in all and by address. Past either limit there is a small reserve, open only
// to players resuming a seat, so that a full server does not cost anyone a match in progress.
#pragma once

#include <optional>

#include <boost/unordered/unordered_flat_map.hpp>

#include "messages/messages.hpp"
#include "model/limits.hpp"

namespace ttt::server {

// How the limit of open files is shared out, so that no kind of socket can starve another.
struct Descriptors {
  Descriptors(std::size_t limit, std::size_t threads, bool has_http, bool has_proxy_protocol);

  std::size_t http;
  std::size_t proxy_headers;  // For each port.
  std::size_t connections;
};

class Admission {
 public:
  struct Decision {
    bool is_admitted;
    std::optional<v1::ErrorCode> over_limit;
  };

  // The limit of connections is lowered to fit the descriptors there are.
  Admission(const Limits& limits, std::size_t descriptors);

  Decision admit(Peer peer);
  void release(Peer peer);

  std::size_t limit() const { return limit_; }

 private:
  std::size_t limit_;
  std::size_t limit_per_address_;
  std::size_t count_ = 0;
  boost::unordered_flat_map<std::uint64_t, std::size_t> count_by_network_;
};

}  // namespace ttt::server
