#include "cluster/sweeper.hpp"

#include <algorithm>

namespace ttt::server {
namespace {

constexpr Duration kSweepPeriod{500};  // One that takes longer shows that the store is stalled.
constexpr std::uint32_t kSweepsBetweenSearches = 20;

}  // namespace

void Sweeper::set_members(const std::vector<Member>& members) {
  if (members == members_) return;
  members_ = members;
  sweep_at_ = context_.now;
  tick();
}

void Sweeper::tick() {
  if (context_.now < sweep_at_) return;
  is_sweeping_ ? context_.outbox.to_every_shard(HoldGrace{}) : sweep();
}

void Sweeper::sweep() {
  const auto own = std::ranges::find(members_, own_, &Member::node);
  if (own == members_.end()) return;
  is_sweeping_ = true;
  sweep_at_ = context_.now + kSweepPeriod;
  context_.outbox.to_store(Sweep{static_cast<std::uint32_t>(own - members_.begin()),
                                 static_cast<std::uint32_t>(members_.size()),
                                 lobby_.take_crowd_news(),
                                 sweeps_++ % kSweepsBetweenSearches == 0});
}

void Sweeper::handle(const Swept& swept) {
  is_sweeping_ = false;
  if (swept.has_format_2) lobby_.set_has_format_2(*swept.has_format_2);
  lobby_.restore(swept.adopted, swept.damaged, 0);
  if (!swept.adopted.empty()) {
    context_.counters.matches_adopted += swept.adopted.size();
    context_.settings.log.info("took over {} live matches", swept.adopted.size());
  }
  for (const MatchId match : swept.misplaced) {
    if (lobby_.knows(match)) context_.outbox.to_match(match, Misplaced{});
  }
  if (swept.has_more) sweep();
}

}  // namespace ttt::server
