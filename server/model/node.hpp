// The servers of a cluster.
#pragma once

#include <cstdint>
#include <string>

#include "ttt/address.hpp"

namespace ttt::server {

// Names a server for as long as it holds one lease. A server that joins again gets a new ID.
enum class NodeId : std::uint32_t { kNone };

struct Member {
  NodeId node;
  Address address;

  bool operator==(const Member&) const = default;
};

// What a server is given when it joins the cluster.
struct NodeIdentity {
  NodeId node;
  std::string secret;  // The same for every node. Links prove that they know it.
};

}  // namespace ttt::server
