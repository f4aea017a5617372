#include "cluster/outbound_link.hpp"

#include <algorithm>

#include "cluster/version_0_1.hpp"
#include "cluster/wire.hpp"

namespace ttt::server {

void OutboundLink::forward(const NodeRequest& request) {
  const ReplyTo& reply_to = reply_to_of(request);
  cluster::Frame frame = encode(request);
  if (is_other_version_0_1() && !to_version_0_1(*frame.mutable_request())) {
    return context_.outbox.refuse_request(
        reply_to, {v1::ERROR_CODE_BAD_REQUEST,
                   "the node that has this match is older, and does not know that request"});
  }
  if (reply_to.reserved_bytes > 0) unanswered_.emplace(key_of(reply_to), reply_to);
  send(frame);
}

void OutboundLink::on_ready() {
  was_ready_ = true;
  context_.outbox.to_router(Dialled{other(), id()});
}

void OutboundLink::on_frame(cluster::Frame& frame) {
  if (!frame.has_reply()) return;
  if (is_other_version_0_1()) from_version_0_1(*frame.mutable_reply());
  const std::optional<Return> reply = decode(frame.reply(), id());
  if (!reply) return;
  if (const ReplyTo* to = reply_to_in(reply->message); to != nullptr && to->reserved_bytes > 0) {
    const auto [first, last] = unanswered_.equal_range(key_of(*to));
    const auto request = std::find_if(first, last, [&](const auto& each) {
      return each.second.reserved_bytes == to->reserved_bytes &&
             (!to->request || each.second.request == to->request);
    });
    if (request == last) return;
    unanswered_.erase(request);
  }
  for (const ShardIndex shard : reply->shards) {
    if (shard < context_.settings.shard_count) context_.outbox.to_gateway(shard, reply->message);
  }
}

void OutboundLink::on_lost() {
  context_.outbox.to_router(Dialled{other(), LinkId::kNone});
  for (const auto& [key, reply_to] : unanswered_) {
    context_.outbox.refuse_channel(reply_to, {v1::ERROR_CODE_MATCH_MOVING});
  }
  if (was_ready_) context_.outbox.to_every_shard(GatewayMessage(LinkLost{id()}));
}

}  // namespace ttt::server
