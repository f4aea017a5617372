#include "cluster/relay.hpp"

#include <algorithm>

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

constexpr Duration kSweepPeriod = 500ms;  // One that takes longer shows that the store is stalled.
constexpr Duration kRedialDelay = 250ms;

// A node that has only just joined has no links yet. Openings wait this long for one.
constexpr Duration kLinkPatience = 1s;
constexpr std::size_t kMostWaitingForLink = 20'000;

// Players who ask to be paired within one such period are sent to the same node.
constexpr std::chrono::microseconds kPairingPeriod = 250ms;

// The finaliser of SplitMix64. Every node must get the same, whatever it was built with.
std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

}  // namespace

Relay::Relay(Context& context, Lobby& lobby, Term term)
    : context_(context), lobby_(lobby), term_(std::move(term)) {
  ++context_.tally.leases;
}

void Relay::set_members(std::vector<Member> members) {
  if (members == members_) return;
  members_ = std::move(members);
  for (auto each = others_.begin(); each != others_.end();) {
    const NodeId node = each->first;
    if (std::ranges::count(members_, node, &Member::node) > 0) {
      ++each;
      continue;
    }
    context_.settings.log.info("node {} has gone", static_cast<std::uint32_t>(node));
    drop_links_if([&](const NodeLink& link) { return link.other() == node; });
    for (const auto& [until, routed] : each->second.waiting) send_back(routed, false);
    each = others_.erase(each);
  }
  for (const auto& [node, address] : members_) {
    if (node != term_.node) {
      others_.try_emplace(node, OtherNode{address, LinkId::kNone, context_.now});
    }
  }
  sweep_at_ = context_.now;
  tick();
}

void Relay::handle(Opening& opening) {
  if (const auto* follow = std::get_if<Follow>(&opening)) {
    followers_.emplace(key_of(follow->caller), follow->caller);
    for (const auto& [node, other] : others_) {
      if (Link* link = ready_link(other.link)) send(*link, follow->caller, Routed{opening});
    }
    return accept({std::move(opening)});
  }
  const auto* visit = std::get_if<Visit>(&opening);
  const auto* request = std::get_if<SeatRequest>(&opening);
  const bool is_guess = request != nullptr && request->kind == SeatRequest::Kind::kJoin &&
                        lobby_.is_guessing(request->peer);
  if (is_guess || (visit != nullptr && lobby_.knows(visit->match))) {
    return accept({std::move(opening)});
  }
  context_.outbox.to_store(Locate{std::move(opening)});
}

void Relay::handle(const Unfollow& unfollow) {
  followers_.erase(key_of(unfollow.caller));
  context_.outbox.to_lobby(unfollow);
  for (const auto& [node, other] : others_) {
    if (Link* link = ready_link(other.link)) send(*link, unfollow.caller, unfollow);
  }
}

void Relay::handle(Located& located) {
  const std::optional<Whereabouts>& found = located.found;
  Routed routed{std::move(located.opening)};
  if (const auto* request = std::get_if<FindSeat>(&routed.opening); request != nullptr && found) {
    routed.opening = Visit{found->match, {request->caller, request->token, request->offset}};
  }
  if (found && found->is_live) routed.live_match = found->match;
  if (found && found->is_live && found->node == NodeId::kNone) return send_back(routed, false);

  const bool is_unknown_visit = !found && std::holds_alternative<Visit>(routed.opening);
  NodeId node = found ? found->node : NodeId::kNone;
  if (node == NodeId::kNone) node = is_unknown_visit ? term_.node : choose_node(routed.opening);
  route(node, std::move(routed));
}

// For a new match, or a finished one whose node has gone. The node with the highest hash is chosen,
// so all choose alike, and one joining or leaving changes few choices.
NodeId Relay::choose_node(const Opening& opening) const {
  using enum SeatRequest::Kind;
  const auto* request = std::get_if<SeatRequest>(&opening);
  const bool is_host = request != nullptr && request->kind == kHost;
  std::uint64_t key = 0;
  if (const auto* visit = std::get_if<Visit>(&opening)) {
    key = static_cast<std::uint64_t>(visit->match);
  } else if (is_host) {
    key = request->player.token.front();
  } else if (request != nullptr && request->kind == kPlay) {
    key = context_.settings.unix_microseconds() / kPairingPeriod.count();
  } else {
    return term_.node;  // An unknown invite or token, which our own lobby refuses.
  }

  const auto weight = [&](NodeId node) { return mix(mix(key) + static_cast<std::uint32_t>(node)); };
  NodeId best = term_.node;
  for (const auto& [node, other] : others_) {
    // Any node will do for a host, so it need not wait for one that is out of reach.
    if ((!is_host || other.down_since == kNever) && weight(node) > weight(best)) best = node;
  }
  return best;
}

void Relay::route(NodeId node, Routed routed) {
  if (node == term_.node) return accept(std::move(routed));
  const auto found = others_.find(node);
  if (found == others_.end()) return send_back(routed, false);
  OtherNode& other = found->second;
  if (Link* link = ready_link(other.link)) return send(*link, caller_of(routed.opening), routed);

  // It has kept its lease all this while, so it is up, and it is this node that cannot reach it.
  const bool is_cut_off = context_.now - other.down_since > 2 * context_.limits.lease;
  if (is_cut_off || other.waiting.size() >= kMostWaitingForLink) {
    return send_back(routed, is_cut_off);
  }
  other.waiting.emplace_back(context_.now + kLinkPatience, std::move(routed));
}

void Relay::accept(Routed routed) {
  if (routed.live_match != MatchId::kNone && !lobby_.knows(routed.live_match)) {
    return send_back(routed, false);
  }
  context_.outbox.open_here(std::move(routed.opening));
}

void Relay::send_back(const Routed& routed, bool to_another_server) {
  context_.outbox.reply(
      Refused{caller_of(routed.opening),
              to_another_server ? v1::SCOPE_CONNECTION : v1::SCOPE_CHANNEL,
              {v1::ERROR_CODE_MATCH_MOVING,
               to_another_server ? "this node cannot reach the one that has the match" : ""}});
}

void Relay::tick() {
  for (auto& [id, link] : links_) link.wire.tick();
  drop_links_if(&NodeLink::is_broken);
  for (auto& [node, other] : others_) look_after(node, other);
  if (context_.now < sweep_at_) return;
  if (!is_sweeping_) return sweep();
  for (ShardIndex shard = 0; shard < context_.settings.shard_count; ++shard) {
    context_.outbox.for_shard(shard).emplace_back(HoldGrace{});
  }
}

void Relay::look_after(NodeId node, OtherNode& other) {
  for (; !other.waiting.empty() && other.waiting.front().first <= context_.now;
       other.waiting.pop_front()) {
    send_back(other.waiting.front().second, false);
  }
  if (other.link == LinkId::kNone && context_.now >= other.dial_at) {
    other.dial_at = context_.now + kRedialDelay;
    context_.outbox.dial({node, other.address});
  }
  const bool is_long_down =
      other.down_since != kNever && context_.now - other.down_since > 2 * context_.limits.lease;
  if (is_long_down && !std::exchange(other.is_reported, true)) {
    context_.settings.log.warn(
        "cannot reach node {} at {}; check its --advertise, and that all nodes agree on TLS and "
        "--proxy-protocol",
        static_cast<std::uint32_t>(node), to_string(other.address));
  }
}

void Relay::sweep() {
  const auto own = std::ranges::find(members_, term_.node, &Member::node);
  if (own == members_.end()) return;
  is_sweeping_ = true;
  sweep_at_ = context_.now + kSweepPeriod;
  context_.outbox.to_store(Sweep{static_cast<std::uint32_t>(own - members_.begin()),
                                 static_cast<std::uint32_t>(members_.size()),
                                 lobby_.take_spectator_news()});
}

void Relay::handle(const Swept& swept) {
  is_sweeping_ = false;
  if (!swept.adopted.empty()) {
    lobby_.restore(swept.adopted, 0);
    context_.tally.matches_adopted += swept.adopted.size();
    context_.settings.log.info("took over {} live matches", swept.adopted.size());
  }
  if (swept.unreadable > 0) {
    context_.settings.log.error("{} live matches are damaged in the store, and cannot be played",
                                swept.unreadable);
  }
  for (const MatchId match : swept.misplaced) {
    if (lobby_.knows(match)) context_.outbox.to_match(match, Misplaced{});
  }
  if (swept.has_more) sweep();
}

void Relay::count(Tally& tally) const {
  tally.nodes = members_.size();
  tally.nodes_linked = 1 + std::ranges::count(others_, kNever, [](const auto& each) {
                         return each.second.down_since;
                       });
}

}  // namespace ttt::server
