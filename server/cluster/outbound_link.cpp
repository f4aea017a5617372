#include "cluster/outbound_link.hpp"

#include <algorithm>

#include "cluster/wire.hpp"

namespace ttt::server {

void OutboundLink::forward(const NodeRequest& request) {
  const ReplyTo& reply_to = reply_to_of(request);
  if (reply_to.room != Room::kNone) unanswered_.emplace(key_of(reply_to), reply_to);
  send(encode(request));
}

void OutboundLink::tell(const Notice& notice) {
  cluster::Frame frame;
  frame.mutable_notice()->set_is_answer(notice.kind == Notice::Kind::kRefreshed);
  frame.mutable_notice()->set_number(notice.number);
  send(frame);
}

void OutboundLink::on_ready() {
  was_ready_ = true;
  context_.outbox.to_router(Dialled{other(), id()});
}

void OutboundLink::on_frame(const cluster::Frame& frame) {
  if (!frame.has_reply()) return;
  const std::optional<Return> reply = decode(frame.reply(), id());
  if (!reply) return;
  if (const ReplyTo* to = reply_to_in(reply->message); to != nullptr && to->room != Room::kNone) {
    const auto [first, last] = unanswered_.equal_range(key_of(*to));
    const auto request = std::find_if(first, last, [&](const auto& each) {
      return each.second.room == to->room && each.second.request == to->request;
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
  if (was_ready_) context_.outbox.to_every_shard(LinkLost{id()});
}

}  // namespace ttt::server
