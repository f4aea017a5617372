#include <algorithm>

#include "cluster/relay.hpp"

namespace ttt::server {

Relay::Link* Relay::ready_link(LinkId id) {
  const auto found = links_.find(id);
  return found != links_.end() && found->second.wire.is_ready() ? &found->second : nullptr;
}

void Relay::handle(const PipeOpened& opened) {
  const auto other = others_.find(opened.dialled);
  if (opened.dialled != NodeId::kNone &&
      (other == others_.end() || other->second.link != LinkId::kNone)) {
    return context_.outbox.to_gateway(opened.pipe.shard, PipeWrite{opened.pipe});
  }
  const LinkId id{++last_link_};
  links_.emplace(id, Link{NodeLink(context_, term_, opened)});
  links_by_pipe_.emplace(opened.pipe, id);
  if (other != others_.end()) other->second.link = id;
}

void Relay::handle(const PipeRead& read) {
  const auto known = links_by_pipe_.find(read.pipe);
  if (known == links_by_pipe_.end()) return;
  const LinkId id = known->second;
  Link& link = links_.at(id);
  const bool was_ready = link.wire.is_ready();
  link.wire.feed(read);
  while (const cluster::Frame* frame = link.wire.next()) {
    if (frame->has_reply()) {
      if (auto reply = decode(frame->reply(), id)) take(link, *reply);
    } else if (auto request = decode(frame->request(), id, context_.settings.stopwatch())) {
      take(link, std::move(*request));
    }
  }
  if (link.wire.is_broken()) return drop(id);
  if (!was_ready && link.wire.is_ready() && link.wire.was_dialled_here()) on_ready(link);
}

// ----- At the node that has the client

void Relay::on_ready(Link& link) {
  OtherNode& other = others_.at(link.wire.other());
  other.down_since = kNever;
  other.is_reported = false;
  context_.settings.log.info("node {} at {} is linked",
                             static_cast<std::uint32_t>(link.wire.other()),
                             to_string(other.address));
  for (const auto& [key, caller] : followers_) send(link, caller, Routed{Follow{caller}});
  for (const auto& [until, routed] : std::exchange(other.waiting, {})) {
    send(link, caller_of(routed.opening), routed);
  }
}

void Relay::send(Link& link, const Caller& caller, const NodeRequest& request) {
  if (caller.reserved_bytes > 0) link.unanswered.emplace(key_of(caller), caller);
  link.wire.send(encode(request));
}

void Relay::handle(Forward& forward) {
  const Caller caller = *caller_in(forward.message);
  if (Link* link = ready_link(forward.link)) return send(*link, caller, std::move(forward.message));
  if (caller.reserved_bytes > 0) {
    context_.outbox.refuse_channel(caller, {v1::ERROR_CODE_MATCH_MOVING});
  }
}

void Relay::take(Link& link, const Return& reply) {
  if (const Caller* caller = caller_in(reply.message);
      caller != nullptr && caller->reserved_bytes > 0) {
    const auto [first, last] = link.unanswered.equal_range(key_of(*caller));
    const auto request = std::find_if(first, last, [&](const auto& each) {
      return each.second.reserved_bytes == caller->reserved_bytes;
    });
    if (request == last) return;
    link.unanswered.erase(request);
  }
  for (const ShardIndex shard : reply.shards) {
    if (shard < context_.settings.shard_count) context_.outbox.to_gateway(shard, reply.message);
  }
}

// ----- At the node that has the match

void Relay::take(Link& link, NodeRequest request) {
  if (auto* routed = std::get_if<Routed>(&request)) return accept(std::move(*routed));
  if (auto* unfollow = std::get_if<Unfollow>(&request)) return context_.outbox.to_lobby(*unfollow);

  MatchMessage& message = std::get<MatchMessage>(request);
  const auto viewer = link.viewers.find({message.match, key_of(*caller_in(message))});
  if (viewer == link.viewers.end()) return;
  if (std::holds_alternative<Detach>(message.body)) {
    message.body = link.viewers.extract(viewer).mapped();
  }
  context_.outbox.to_match(message.match, std::move(message.body));
}

void Relay::handle(const Return& reply) {
  Link* link = ready_link(reply.link);
  if (const auto* attached = std::get_if<Attached>(&reply.message)) {
    Detach detach{attached->caller, attached->is_spectator, link == nullptr};
    detach.caller.reserved_bytes = 0;
    if (link == nullptr) return context_.outbox.to_match(attached->match, detach);
    link->viewers.emplace(std::pair(attached->match, key_of(attached->caller)), detach);
  }
  if (link == nullptr) return;
  if (std::holds_alternative<Broadcast>(reply.message)) ++context_.tally.updates_relayed;
  link->wire.send(encode(reply));
}

// ----- At either

void Relay::drop(LinkId id) {
  Link link = std::move(links_.extract(id).mapped());
  links_by_pipe_.erase(link.wire.pipe());
  link.wire.close();

  context_.outbox.to_lobby(LinkLost{id});
  for (auto& [viewer, detach] : link.viewers) {
    detach.is_excused = true;
    context_.outbox.to_match(viewer.first, detach);
  }
  if (!link.wire.was_dialled_here()) return;

  OtherNode& other = others_.at(link.wire.other());
  other.link = LinkId::kNone;
  if (other.down_since != kNever) return;  // It never carried anything.
  other.down_since = context_.now;
  for (const auto& [key, caller] : link.unanswered) {
    context_.outbox.refuse_channel(caller, {v1::ERROR_CODE_MATCH_MOVING});
  }
  for (ShardIndex shard = 0; shard < context_.settings.shard_count; ++shard) {
    context_.outbox.to_gateway(shard, LinkLost{id});
  }
}

void Relay::drop_links_if(const std::function<bool(const NodeLink&)>& is_doomed) {
  std::vector<LinkId> doomed;
  for (const auto& [id, link] : links_) {
    if (is_doomed(link.wire)) doomed.push_back(id);
  }
  for (const LinkId id : doomed) drop(id);
}

}  // namespace ttt::server
