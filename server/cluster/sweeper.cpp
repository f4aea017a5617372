#include "cluster/sweeper.hpp"

#include <algorithm>

namespace ttt::server {
namespace {

constexpr Duration kSweepPeriod{500};  // A sweep that takes longer shows that the store is stalled.
constexpr std::uint32_t kSweepsBetweenSearches = 20;

}  // namespace

void Sweeper::set_members(const std::vector<Member>& members) {
  if (members == members_) return;
  members_ = members;
  sweep_at_ = context_.now;
  tick();
}

void Sweeper::tick() {
  finish_refreshes();
  if (context_.now < sweep_at_) return;
  if (is_sweeping_) return context_.outbox.to_every_shard(HoldGrace{});
  sweep();
}

void Sweeper::sweep() {
  const auto own = std::ranges::find(members_, own_, &Member::node);
  if (own == members_.end()) return;
  is_sweeping_ = true;
  sweep_at_ = context_.now + kSweepPeriod;
  for_this_sweep_ = std::exchange(for_next_sweep_, {});
  context_.outbox.to_store(Sweep{static_cast<std::uint32_t>(own - members_.begin()),
                                 static_cast<std::uint32_t>(members_.size()),
                                 parts_.lobby.take_attendance_news(),
                                 sweeps_++ % kSweepsBetweenSearches == 0});
}

void Sweeper::handle(const Swept& swept) {
  is_sweeping_ = false;
  if (!swept.format) return;
  if (std::exchange(context_.format, *swept.format) != *swept.format) {
    context_.settings.log.info("the cluster's format is now {}", static_cast<int>(*swept.format));
  }
  if (swept.shared) parts_.shared.refresh(*swept.shared);
  for (const Notice& request : std::exchange(for_this_sweep_, {})) {
    parts_.router.tell({Notice::Kind::kRefreshed, request.number}, request.from);
  }

  parts_.lobby.restore(swept.adopted, swept.damaged, 0);
  if (!swept.adopted.empty()) {
    context_.counters.matches_adopted += swept.adopted.size();
    context_.settings.log.info("took over {} live matches", swept.adopted.size());
  }
  for (const Id actor : swept.actors) parts_.actors.wake(actor);
  for (const MatchId match : swept.misplaced) {
    if (parts_.lobby.knows(match)) context_.outbox.to_match(match, Misplaced{});
  }
  if (swept.has_more || !for_next_sweep_.empty()) sweep();
}

void Sweeper::refresh_others(std::function<void()> then) {
  ++last_refresh_;
  refreshes_.push_back({last_refresh_,
                        parts_.router.tell({Notice::Kind::kPleaseRefresh, last_refresh_}),
                        context_.now + kSweepPeriod, std::move(then)});
  finish_refreshes();
}

void Sweeper::handle(const Notice& notice) {
  if (notice.kind == Notice::Kind::kPleaseRefresh) {
    for_next_sweep_.push_back(notice);
    if (!is_sweeping_) sweep();
    return;
  }
  const auto refresh = std::ranges::find(refreshes_, notice.number, &Refresh::number);
  if (refresh != refreshes_.end()) std::erase(refresh->awaited, notice.from);
  finish_refreshes();
}

void Sweeper::finish_refreshes() {
  std::erase_if(refreshes_, [this](const Refresh& each) {
    const bool is_over = each.awaited.empty() || each.until <= context_.now;
    if (is_over) each.then();
    return is_over;
  });
}

}  // namespace ttt::server
