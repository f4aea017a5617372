#include "messages/viewers.hpp"

#include <algorithm>

#include "model/assert.hpp"

namespace ttt::server {

auto Viewers::find_gateway(const ReplyTo& viewer) {
  const Gateway::Place place{viewer.link, viewer.shard};
  const auto found = std::ranges::lower_bound(gateways_, place, {}, &Gateway::place);
  return found != gateways_.end() && found->place == place ? found
                                                           : gateways_.insert(found, {place, 0});
}

bool Viewers::has_place_for_spectator(const Context& context, Id id, Payer payer) const {
  const auto own = context.spectators.find({id, payer});
  return spectators_ < context.limits.spectators &&
         (own == context.spectators.end() || own->second < context.limits.spectators_per_address());
}

void Viewers::add(Context& context, Id id, const ReplyTo& viewer, bool is_spectator) {
  ++find_gateway(viewer)->viewers;
  if (!is_spectator) return;
  ++spectators_;
  if (is_address(viewer.payer)) ++context.spectators[{id, viewer.payer}];
}

void Viewers::remove(Context& context, Id id, const Detach& detach) {
  const auto gateway = find_gateway(detach.reply_to);
  TTT_ASSERT(gateway->viewers > 0, "only a viewer leaves");
  if (--gateway->viewers == 0) gateways_.erase(gateway);
  if (!detach.is_spectator) return;
  --spectators_;
  const auto own = context.spectators.find({id, detach.reply_to.payer});
  if (own != context.spectators.end() && --own->second == 0) context.spectators.erase(own);
}

void Viewers::broadcast(Outbox& outbox, Broadcast message) const {
  std::vector<ShardIndex> remote_shards;
  for (std::size_t at = 0; at < gateways_.size(); ++at) {
    const auto [link, shard] = gateways_[at].place;
    const bool is_last = at + 1 == gateways_.size();
    if (link != LinkId::kNone) {
      remote_shards.push_back(shard);
      if (!is_last && gateways_[at + 1].place.first == link) continue;
      outbox.to_link(link, Return{link, std::exchange(remote_shards, {}), message});
    } else if (is_last) {
      return outbox.to_gateway(shard, std::move(message));
    } else {
      outbox.to_gateway(shard, message);
    }
  }
}

}  // namespace ttt::server
