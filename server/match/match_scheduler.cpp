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

void MatchScheduler::tick() {
  // After a restart a great many may be due at once. The rest wait for the next tick.
  constexpr int kMostWoken = 2'000;
  for (int woken = 0;
       woken < kMostWoken && !timers_.empty() && timers_.begin()->timer <= context_.now; ++woken) {
    Slot& slot = *timers_.begin();
    set_timer(slot, kNever);
    settle(slot);
  }
  drop_old_finished();
}

void MatchScheduler::run_one_slice() {
  if (running_.empty()) return;
  Slot& slot = running_.front();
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
    return move_to(slot, Slot::Queue::kDone);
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
  const auto list_of = [this](Slot::Queue which) {
    return which == Slot::Queue::kRunning ? &running_ : &done_;
  };
  if (slot.queue != Slot::Queue::kNone) {
    list_of(slot.queue)->erase(list_of(slot.queue)->iterator_to(slot));
  }
  if (queue != Slot::Queue::kNone) list_of(queue)->push_back(slot);
  slot.queue = queue;
  slot.done_at = context_.now;
}

void MatchScheduler::drop(Slot& slot) {
  set_timer(slot, kNever);
  move_to(slot, Slot::Queue::kNone);
  slots_.erase(slot.runner.id());
}

void MatchScheduler::drop_old_finished() {
  const Limits& limits = context_.limits;
  while (!done_.empty() && (done_.size() * context_.settings.shard_count > limits.recent_matches ||
                            done_.front().done_at + limits.recent_time <= context_.now)) {
    context_.outbox.to_lobby(Forgotten{done_.front().runner.id()});
    drop(done_.front());
  }
}

}  // namespace ttt::server
