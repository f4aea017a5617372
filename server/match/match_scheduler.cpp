#include "match/match_scheduler.hpp"

#include "model/prefetch.hpp"

namespace ttt::server {

void MatchScheduler::handle(MatchMessage& message) {
  std::unique_ptr<Slot>& slot = slots_[message.match];
  if (!slot) slot = std::make_unique<Slot>(context_, message.match);
  std::visit([&](auto& body) { slot->runner.handle(body); }, message.body);
  settle(*slot);
  drop_old_finished();
}

void MatchScheduler::prefetch(MatchId match) const {
  const auto found = slots_.find(match);
  if (found == slots_.end()) return;
  server::prefetch(found->second.get(), sizeof(Slot));
  found->second->runner.prefetch();
}

void MatchScheduler::obey(const Rulings& before, const Rulings& now) {
  for (const Ruling& ruling : now.all()) {
    MatchMessage message{MatchId{ruling.first}, End{End::Cause::kOperator}};
    if (ruling.kind == Ruling::Kind::kHide) message.body = Hide{};
    if (ruling.kind != Ruling::Kind::kBan && slots_.contains(message.match) &&
        before.find(ruling) == nullptr) {
      handle(message);
    }
  }
}

void MatchScheduler::wake_some() {
  constexpr int kMostWoken = 32;
  for (int woken = 0; woken < kMostWoken && has_matches_due(); ++woken) {
    Slot& slot = *timers_.begin();
    set_timer(slot, kNever);
    settle(slot);
  }
}

void MatchScheduler::run_one_slice() {
  if (running_.empty()) return;
  const auto next = running_.upper_bound(last_served_);
  Slot& slot = (next == running_.end() ? running_.begin() : next)->second.front();
  last_served_ = slot.payer;
  move_to(slot, Slot::Queue::kNone);
  slot.runner.run_slice();
  settle(slot);
}

void MatchScheduler::count(Counters& counters) const {
  counters.matches_in_memory = slots_.size();
  counters.timers = timers_.size();
}

void MatchScheduler::settle(Slot& slot) {
  MatchRunner& runner = slot.runner;
  runner.proceed();
  if (runner.is_void()) return drop(slot);
  if (runner.is_done()) {
    set_timer(slot, kNever);
    return move_to(slot, runner.is_on_upload() ? Slot::Queue::kDoneUpload : Slot::Queue::kDone);
  }
  move_to(slot, runner.is_running() ? Slot::Queue::kRunning : Slot::Queue::kNone);
  if (const Time wake_at = runner.wake_at(); wake_at < slot.timer) set_timer(slot, wake_at);
}

void MatchScheduler::set_timer(Slot& slot, Time at) {
  if (slot.timer != kNever) timers_.erase(timers_.iterator_to(slot));
  slot.timer = at;
  if (at != kNever) timers_.insert(slot);
}

void MatchScheduler::move_to(Slot& slot, Slot::Queue queue) {
  if (slot.queue == queue) return;
  if (slot.queue == Slot::Queue::kDone) done_.erase(done_.iterator_to(slot));
  if (slot.queue == Slot::Queue::kDoneUpload) done_uploads_.erase(done_uploads_.iterator_to(slot));
  if (slot.queue == Slot::Queue::kRunning) {
    const auto own = running_.find(slot.payer);
    own->second.erase(own->second.iterator_to(slot));
    if (own->second.empty()) running_.erase(own);
  }
  if (queue == Slot::Queue::kDone) done_.push_back(slot);
  if (queue == Slot::Queue::kDoneUpload) done_uploads_.push_back(slot);
  if (queue == Slot::Queue::kRunning) {
    slot.payer = slot.runner.payer_of_slice();
    running_[slot.payer].push_back(slot);
  }
  slot.queue = queue;
  slot.done_at = context_.now;
}

void MatchScheduler::drop(Slot& slot) {
  set_timer(slot, kNever);
  move_to(slot, Slot::Queue::kNone);
  slots_.erase(slot.runner.id());
}

void MatchScheduler::drop_old_finished() {
  constexpr std::uint32_t kMostRecentUploads = 300;
  drop_old(done_, context_.limits.recent_matches);
  drop_old(done_uploads_, std::min(context_.limits.recent_matches, kMostRecentUploads));
}

void MatchScheduler::drop_old(boost::intrusive::list<Slot>& done, std::size_t most) {
  while (!done.empty() && (done.size() * context_.settings.shard_count > most ||
                           done.front().done_at + context_.limits.recent_time <= context_.now)) {
    context_.outbox.to_lobby(Forgotten{done.front().runner.id()});
    drop(done.front());
  }
}

}  // namespace ttt::server
