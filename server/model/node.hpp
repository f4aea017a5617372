// The servers of a cluster.
#pragma once

#include <cstdint>
#include <string>

#include "ttt/address.hpp"

namespace ttt::server {

// One server, for as long as it holds one lease. It is never used again.
enum class NodeId : std::uint32_t { kNone };

struct Member {
  NodeId node;
  Address address;

  bool operator==(const Member&) const = default;
};

// What a server is given when it joins, for as long as its lease lasts.
struct Term {
  NodeId node;
  std::string secret;
};

}  // namespace ttt::server
