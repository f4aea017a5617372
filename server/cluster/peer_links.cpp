#include "cluster/peer_links.hpp"

#include "cluster/inbound_link.hpp"
#include "cluster/outbound_link.hpp"
#include "cluster/wire.hpp"

namespace ttt::server {

Endpoint& PeerLinks::open(Transport& transport, NodeId dialled) {
  LinkId id = LinkId::kNone;
  while (id == LinkId::kNone || links_.contains(id)) {
    id = LinkId{++last_number_ * kMostShards + context_.shard};
  }
  std::unique_ptr<PeerLink>& link = links_[id];
  if (dialled == NodeId::kNone) {
    link = std::make_unique<InboundLink>(*this, transport, id, dialled);
  } else {
    link = std::make_unique<OutboundLink>(*this, transport, id, dialled);
    ++context_.counters.connections_accepted;
  }
  if (identity_.node == NodeId::kNone) link->abandon();
  return *link;
}

template <typename Kind>
Kind* PeerLinks::find_ready(LinkId id) {
  const auto found = links_.find(id);
  return found != links_.end() && found->second->is_ready()
             ? dynamic_cast<Kind*>(found->second.get())
             : nullptr;
}

void PeerLinks::handle(const Forward& forward) {
  if (auto* link = find_ready<OutboundLink>(forward.link)) return link->forward(forward.request);
  if (const ReplyTo& reply_to = reply_to_of(forward.request); reply_to.room != Room::kNone) {
    context_.outbox.refuse_channel(reply_to, {v1::ERROR_CODE_MATCH_MOVING});
  }
}

void PeerLinks::handle(const Return& reply) {
  if (auto* link = find_ready<InboundLink>(reply.link)) return link->send_back(reply);
  if (const auto* attached = std::get_if<Attached>(&reply.message)) {
    context_.outbox.from_viewer(attached->id, InboundLink::loss_of(*attached));
  } else if (const auto* loading = std::get_if<StillLoading>(&reply.message)) {
    context_.outbox.from_viewer(loading->match, Withdraw{loading->reply_to});
  }
}

void PeerLinks::handle(const Tell& tell) {
  if (auto* link = find_ready<OutboundLink>(tell.link)) link->tell(tell.notice);
}

void PeerLinks::handle(const NodeGone& gone) {
  for (const auto& [id, link] : links_) {
    if (link->other() == gone.node) link->close({});
  }
}

void PeerLinks::tick() {
  for (const auto& [id, link] : links_) link->tick();
}

void PeerLinks::leave_cluster() {
  identity_ = {NodeId::kNone};
  for (const auto& [id, link] : links_) link->abandon();
}

}  // namespace ttt::server
