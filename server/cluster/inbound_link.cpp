#include "cluster/inbound_link.hpp"

#include "cluster/wire.hpp"

namespace ttt::server {

Detach InboundLink::loss_of(const Attached& attached) {
  return {.reply_to = attached.reply_to.unasked(),
          .is_spectator = attached.is_spectator,
          .is_excused = true};
}

void InboundLink::send_back(const Return& reply) {
  if (const auto* attached = std::get_if<Attached>(&reply.message)) {
    viewers_.emplace(std::pair(attached->id, key_of(attached->reply_to)), loss_of(*attached));
  }
  if (std::holds_alternative<Broadcast>(reply.message)) ++context_.counters.updates_relayed;
  send(encode(reply));
}

void InboundLink::on_frame(const cluster::Frame& frame) {
  Outbox& outbox = context_.outbox;
  if (frame.has_notice()) {
    using enum Notice::Kind;
    const cluster::Notice& notice = frame.notice();
    return outbox.to_first_shard(
        Notice{notice.is_answer() ? kRefreshed : kPleaseRefresh, notice.number(), other()});
  }
  std::optional<NodeRequest> request = decode(frame.request(), id(), context_.settings.stopwatch());
  if (!request) return;
  std::visit(Overloaded{[&](Routed& routed) { outbox.to_lobby(std::move(routed)); },
                        [&](Unfollow& unfollow) { outbox.to_lobby(unfollow); },
                        [&](Relayed& relayed) { pass_on(relayed, reply_to_of(*request)); }},
             *request);
}

// A match relies on hearing only from its viewers, so anything from a viewer who has left is
// dropped.
void InboundLink::pass_on(Relayed& relayed, const ReplyTo& sender) {
  const auto viewer = viewers_.find({relayed.id, key_of(sender)});
  if (viewer == viewers_.end() && !std::holds_alternative<Withdraw>(relayed.message)) return;
  if (auto* detach = std::get_if<Detach>(&relayed.message)) {
    detach->is_spectator = viewers_.extract(viewer).mapped().is_spectator;
  }
  context_.outbox.from_viewer(relayed.id, std::move(relayed.message));
}

void InboundLink::on_lost() {
  context_.outbox.to_lobby(LinkLost{id()});
  for (const auto& [viewer, detach] : viewers_) context_.outbox.from_viewer(viewer.first, detach);
}

}  // namespace ttt::server
