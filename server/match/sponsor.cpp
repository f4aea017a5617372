#include "match/sponsor.hpp"

namespace ttt::server {

void Sponsor::become(Context& context, const ReplyTo& asker) {
  link_ = asker.link;
  shard_ = asker.shard;
  if (asker.payer == payer_) return;
  const std::size_t bytes = bytes_;
  weigh(context, 0);
  payer_ = asker.payer;
  weigh(context, bytes);
}

void Sponsor::weigh(Context& context, std::size_t bytes) {
  const std::size_t before = std::exchange(bytes_, static_cast<std::uint32_t>(bytes));
  if (bytes_ == before) return;
  context.counters.match_bytes += bytes_ - before;
  if (payer_ == Payer::kNobody) return;
  context.match_bytes[payer_] += bytes_ - before;
  if (context.match_bytes[payer_] == 0) context.match_bytes.erase(payer_);
}

void Sponsor::charge(Context& context, Cost cost) const {
  if (payer_ == Payer::kNobody) return;
  context.spent_in_turn[payer_] += price::kMove + cost;
  // The price of a move or an opening covers this much, so most need no message.
  if (cost > price::kMove / 2)
    context.outbox.charge({.shard = shard_, .link = link_, .payer = payer_}, cost);
}

bool Sponsor::has_had_its_turn(const Context& context) const {
  const auto spent = context.spent_in_turn.find(payer_);
  return spent != context.spent_in_turn.end() && spent->second >= price::kMostInATurn;
}

bool Sponsor::is_over_limit(const Context& context) const {
  const auto held = context.match_bytes.find(payer_);
  return held != context.match_bytes.end() &&
         held->second - bytes_ >=
             context.share_of(std::size_t{context.limits.mib_per_address} << 20);
}

}  // namespace ttt::server
