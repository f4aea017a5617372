#include "cluster/inbound_link.hpp"

#include "cluster/version_0_1.hpp"
#include "cluster/wire.hpp"

namespace ttt::server {

Detach InboundLink::loss_of(const Attached& attached) {
  return {.reply_to = attached.reply_to, .is_spectator = attached.is_spectator, .is_excused = true};
}

void InboundLink::send_back(const Return& reply) {
  if (const auto* attached = std::get_if<Attached>(&reply.message)) {
    viewers_.emplace(std::pair(attached->match, key_of(attached->reply_to)), loss_of(*attached));
  }
  if (std::holds_alternative<Broadcast>(reply.message)) ++context_.counters.updates_relayed;
  cluster::Frame frame = encode(reply);
  if (is_other_version_0_1()) to_version_0_1(*frame.mutable_reply());
  send(frame);
}

void InboundLink::on_frame(cluster::Frame& frame) {
  if (!frame.has_request()) return;
  if (is_other_version_0_1()) from_version_0_1(*frame.mutable_request());
  Outbox& outbox = context_.outbox;
  std::optional<NodeRequest> request = decode(frame.request(), id(), context_.settings.stopwatch());
  if (!request) return;
  if (auto* routed = std::get_if<Routed>(&*request)) return outbox.to_lobby(std::move(*routed));
  if (auto* unfollow = std::get_if<Unfollow>(&*request)) return outbox.to_lobby(*unfollow);

  auto& [match, body] = std::get<MatchMessage>(*request);
  const auto viewer = viewers_.find({match, key_of(reply_to_of(*request))});
  if (viewer == viewers_.end()) return;
  if (auto* detach = std::get_if<Detach>(&body)) {
    detach->is_spectator = viewers_.extract(viewer).mapped().is_spectator;
  }
  outbox.to_match(match, std::move(body));
}

void InboundLink::on_lost() {
  context_.outbox.to_lobby(LinkLost{id()});
  for (const auto& [viewer, detach] : viewers_) context_.outbox.to_match(viewer.first, detach);
}

}  // namespace ttt::server
