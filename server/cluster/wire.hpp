// Converts messages to the frames of cluster.proto, and back. Decoding gives nothing for a frame of
// a kind that this node does not know. It marks each message with the link that it came on.
#pragma once

#include <optional>

#include "cluster/cluster.pb.h"
#include "messages/messages.hpp"

namespace ttt::server {

cluster::Frame encode(const NodeRequest& request);
std::optional<NodeRequest> decode(const cluster::Request& request, LinkId link, Time read_at);

cluster::Frame encode(const Return& reply);
std::optional<Return> decode(const cluster::Reply& reply, LinkId link);

const ReplyTo& reply_to_of(const NodeRequest& request);
// Returns null for a Broadcast, which is the only message that has no ReplyTo.
const ReplyTo* reply_to_in(const GatewayMessage& message);

}  // namespace ttt::server
