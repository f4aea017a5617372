// Messages as the frames of cluster.proto, and back. Decoding gives nothing for a frame that is
// unknown or wrong, and marks what it gives with the link that it came on.
#pragma once

#include <optional>

#include "cluster/cluster.pb.h"
#include "match/messages.hpp"

namespace ttt::server {

// An opening that has been located.
struct Routed {
  Opening opening;
  MatchId live_match = MatchId::kNone;  // The node must have it, or has yet to take it over.
};

using NodeRequest = std::variant<Routed, Unfollow, MatchMessage>;

cluster::Frame encode(const NodeRequest& request);
std::optional<NodeRequest> decode(const cluster::Request& request, LinkId link, Time read_at);

cluster::Frame encode(const Return& reply);
std::optional<Return> decode(const cluster::Reply& reply, LinkId link);

// Null for a message that has none.
const Caller* caller_in(const MatchMessage& message);
const Caller* caller_in(const GatewayMessage& message);

}  // namespace ttt::server
