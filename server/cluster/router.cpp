#include "cluster/router.hpp"

#include <algorithm>

#include "model/mix.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

constexpr Duration kRedialDelay = 250ms;

// A node that has only just joined has no links yet. Openings wait this long for one.
constexpr Duration kLinkPatience = 1s;
constexpr std::size_t kMostWaitingForLink = 20'000;

// Players who ask to be paired within one such period are sent to the same node.
constexpr std::chrono::microseconds kPairingPeriod = 250ms;

}  // namespace

void Router::set_members(const std::vector<Member>& members) {
  std::erase_if(others_, [&](const auto& each) {
    const auto& [node, other] = each;
    if (std::ranges::count(members, node, &Member::node) > 0) return false;
    context_.settings.log.info("node {} has gone", static_cast<std::uint32_t>(node));
    context_.outbox.to_every_shard(LinkMessage(NodeGone{node}));
    for (const auto& [until, routed] : other.waiting) send_back(routed, false);
    return true;
  });
  for (const auto& [node, address] : members) {
    if (node != own_) others_.try_emplace(node, OtherNode{address, context_.now});
  }
  tick();
}

void Router::handle(Opening& opening) {
  if (const auto* follow = std::get_if<Follow>(&opening)) {
    followers_.emplace(key_of(follow->reply_to), follow->reply_to);
    send_to_all(Routed{opening});
    return context_.outbox.open_here(std::move(opening));
  }
  const auto* visit = std::get_if<Visit>(&opening);
  const auto* request = std::get_if<SeatRequest>(&opening);
  // Our own lobby refuses both of these.
  const bool is_guess = request != nullptr && request->has_invite() &&
                        !context_.ledger.may_guess(request->reply_to.payer);
  const bool is_too_new =
      request != nullptr && request->has_bot_or_open_seat() && context_.format < Format::kVersion03;
  if (is_guess || is_too_new || (visit != nullptr && lobby_.knows(visit->id))) {
    return context_.outbox.open_here(std::move(opening));
  }
  context_.outbox.to_store(Locate{std::move(opening)});
}

void Router::handle(const Unfollow& unfollow) {
  followers_.erase(key_of(unfollow.reply_to));
  context_.outbox.to_lobby(unfollow);
  send_to_all(unfollow);
}

void Router::send_to_all(const NodeRequest& request) {
  for (const auto& [node, other] : others_) {
    if (other.link != LinkId::kNone)
      context_.outbox.to_link(other.link, Forward{other.link, request});
  }
}

std::vector<NodeId> Router::tell(const Notice& notice, std::optional<NodeId> only) {
  std::vector<NodeId> told;
  for (const auto& [node, other] : others_) {
    if (only.value_or(node) != node) continue;
    if (other.link != LinkId::kNone) context_.outbox.to_link(other.link, Tell{other.link, notice});
    told.push_back(node);
  }
  return told;
}

void Router::handle(Located& located) {
  const std::optional<Location>& found = located.found;
  Routed routed{std::move(located.opening)};
  if (const auto* request = std::get_if<FindSeat>(&routed.opening); request != nullptr && found) {
    routed.opening =
        Visit{found->id, {request->reply_to, request->token, request->offset, request->is_bot}};
  }
  if (found && found->is_live && !is_actor(found->id)) routed.live_match = found->id;
  if (const auto* request = std::get_if<SeatRequest>(&routed.opening);
      request != nullptr && request->kind == SeatRequest::Kind::kPlay) {
    routed.is_already_paired = found && found->is_live && !found->is_queued;
  }
  if (found && found->is_live && found->node == NodeId::kNone) return send_back(routed, false);

  const bool is_unknown_visit = !found && std::holds_alternative<Visit>(routed.opening);
  NodeId node = found ? found->node : NodeId::kNone;
  if (node == NodeId::kNone) node = is_unknown_visit ? own_ : choose_node(routed.opening);
  route(node, std::move(routed));
}

// For a new match, or a finished one whose node has gone. The node with the highest hash is chosen,
// so all choose alike, and one joining or leaving changes few choices.
NodeId Router::choose_node(const Opening& opening) const {
  using enum SeatRequest::Kind;
  const auto* request = std::get_if<SeatRequest>(&opening);
  const bool is_host = request != nullptr && request->kind == kHost;
  if (is_host && request->has_upload()) return own_;
  std::uint64_t key = 0;
  if (const auto* visit = std::get_if<Visit>(&opening)) {
    key = static_cast<std::uint64_t>(visit->id);
  } else if (is_host) {
    key = request->player.token.front();
  } else if (request != nullptr && request->kind == kPlay) {
    key = context_.settings.unix_microseconds() / kPairingPeriod.count();
  } else {
    return own_;  // An unknown invite or token, which our own lobby refuses.
  }

  const auto weight = [&](NodeId node) { return mix(mix(key) + static_cast<std::uint32_t>(node)); };
  NodeId best = own_;
  for (const auto& [node, other] : others_) {
    // Any node will do for a host, so it need not wait for one that is out of reach.
    if ((!is_host || other.link != LinkId::kNone) && weight(node) > weight(best)) best = node;
  }
  return best;
}

void Router::route(NodeId node, Routed routed) {
  if (node == own_) return context_.outbox.to_lobby(std::move(routed));
  const auto found = others_.find(node);
  if (found == others_.end()) return send_back(routed, false);
  OtherNode& other = found->second;
  if (other.link != LinkId::kNone)
    return context_.outbox.to_link(other.link, Forward{other.link, std::move(routed)});
  if (is_long_down(other) || other.waiting.size() >= kMostWaitingForLink) {
    return send_back(routed, is_long_down(other));
  }
  other.waiting.emplace_back(context_.now + kLinkPatience, std::move(routed));
}

void Router::send_back(const Routed& routed, bool to_another_server) {
  const ReplyTo& reply_to = reply_to_of(routed.opening);
  if (!to_another_server)
    return context_.outbox.refuse_channel(reply_to, {v1::ERROR_CODE_MATCH_MOVING});
  context_.outbox.refuse(
      reply_to, v1::SCOPE_CONNECTION,
      {v1::ERROR_CODE_MATCH_MOVING, "this node cannot reach the one that has the match"});
}

void Router::handle(const Dialled& dialled) {
  const auto found = others_.find(dialled.node);
  if (found == others_.end()) return;
  OtherNode& other = found->second;
  const bool was_linked = std::exchange(other.link, dialled.link) != LinkId::kNone;
  if (dialled.link == LinkId::kNone) {
    if (was_linked) other.down_since = context_.now;
    other.dial_at = context_.now + (was_linked ? Duration() : kRedialDelay);
    return;
  }
  other.is_reported = false;
  context_.settings.log.info("node {} at {} is linked", static_cast<std::uint32_t>(dialled.node),
                             to_string(other.address));
  for (const auto& [key, reply_to] : followers_) {
    context_.outbox.to_link(other.link, Forward{other.link, Routed{Follow{reply_to}}});
  }
  for (auto& [until, routed] : std::exchange(other.waiting, {})) {
    context_.outbox.to_link(other.link, Forward{other.link, std::move(routed)});
  }
}

void Router::tick() {
  for (auto& [node, other] : others_) look_after(node, other);
}

// It has kept its lease all this while, so it is up, and it is this node that cannot reach it.
bool Router::is_long_down(const OtherNode& other) const {
  return other.link == LinkId::kNone && context_.now - other.down_since > 2 * context_.limits.lease;
}

void Router::look_after(NodeId node, OtherNode& other) {
  for (; !other.waiting.empty() && other.waiting.front().first <= context_.now;
       other.waiting.pop_front()) {
    send_back(other.waiting.front().second, false);
  }
  if (context_.now >= other.dial_at) {
    other.dial_at = kNever;
    context_.outbox.dial({node, other.address});
  }
  if (is_long_down(other) && !std::exchange(other.is_reported, true)) {
    context_.settings.log.warn(
        "cannot reach node {} at {}; check its --advertise, and that all nodes agree on TLS and "
        "--proxy-protocol",
        static_cast<std::uint32_t>(node), to_string(other.address));
  }
}

void Router::count(Counters& counters) const {
  counters.nodes = 1 + others_.size();
  counters.nodes_linked = 1 + std::ranges::count_if(others_, [](const auto& each) {
                            return each.second.link != LinkId::kNone;
                          });
}

}  // namespace ttt::server
