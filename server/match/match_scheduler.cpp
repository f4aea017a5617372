#include "match/match_scheduler.hpp"

#include "match/questions.hpp"
#include "messages/request_kinds.hpp"
#include "model/prefetch.hpp"
#include "model/rulings.hpp"
#include "ttt/framing.hpp"

namespace ttt::server {

MatchScheduler::Slot& MatchScheduler::slot_for(MatchId match) {
  std::unique_ptr<Slot>& slot = slots_[match];
  if (slot) return *slot;
  slot = std::make_unique<Slot>(context_, match);
  if (is_to_be_ended(*context_.shared, match)) slot->runner.handle(End{End::Cause::kOperator});
  if (is_hidden(*context_.shared, match)) slot->runner.handle(Hide{});
  return *slot;
}

void MatchScheduler::handle(MatchMessage& message) {
  Slot& slot = slot_for(message.match);
  if (const auto* detach = std::get_if<Detach>(&message.body);
      detach != nullptr && slot.inspector) {
    slot.inspector->forget(detach->reply_to, context_.outbox);
  }
  std::visit(Overloaded{[&](Request& request) { route(slot, request); },
                        [&](auto& body) { slot.runner.handle(body); }},
             message.body);
  settle(slot);
  drop_old_finished();
}

void MatchScheduler::route(Slot& slot, const Request& request) {
  const ReplyTo& from = request.reply_to;
  const MatchState& match = slot.runner.state();
  v1::ClientFrame& frame = context_.request_frame;
  // An older node relays a request that it does not know, and cannot tell if that is malformed.
  if (!parse_frame(request.frame, frame)) frame.Clear();
  const Route route = kind_of(frame).route;
  if (route == Route::kMove) return slot.runner.handle(frame, request);
  if (route == Route::kInspection) {
    if (!slot.inspector) slot.inspector = std::make_unique<Inspector>(match);
    return slot.inspector->ask(frame, from, context_.outbox);
  }
  const std::optional<v1::ServerFrame> answer =
      answer_question(frame, match, slot.runner.audience());
  if (!answer) return context_.outbox.refuse_request(from, unknown_request());
  // Even a small piece of a program takes serialising all of it.
  context_.ledger.charge(from.payer,
                         price::of(answer->program_piece().size(), price::kByteWritten));
  context_.outbox.answer(from, *answer);
}

void MatchScheduler::prefetch(MatchId match) const {
  const auto found = slots_.find(match);
  if (found == slots_.end()) return;
  server::prefetch(found->second.get(), sizeof(Slot));
  found->second->runner.prefetch();
}

void MatchScheduler::obey_new_rulings(const ItemTable& before) {
  const auto obey = [&](const std::string& kind, const MatchMessage::Body& order) {
    context_.shared->for_each(kind, [&](const Item& ruling) {
      if (!slots_.contains(ruling.parent) || before.find(kind, ruling.key) != nullptr) return;
      MatchMessage message{ruling.parent, order};
      handle(message);
    });
  };
  obey(kind_name<items::End>(), End{End::Cause::kOperator});
  obey(kind_name<items::Hide>(), Hide{});
}

void MatchScheduler::wake_some() {
  constexpr int kMostWoken = 32;
  for (int woken = 0; woken < kMostWoken && has_matches_due(); ++woken) {
    Slot& slot = *timers_.begin();
    set_timer(slot, kNever);
    settle(slot);
  }
}

bool MatchScheduler::has_slices_to_run() const {
  return std::ranges::any_of(
      running_, [this](const auto& each) { return context_.ledger.can_work(each.first); });
}

void MatchScheduler::run_one_slice() {
  auto next = running_.upper_bound(last_served_);
  for (std::size_t left = running_.size(); left > 0; --left, ++next) {
    if (next == running_.end()) next = running_.begin();
    if (!context_.ledger.can_work(next->first)) continue;
    last_served_ = next->first;
    Slot& slot = next->second.front();
    move_to(slot, Slot::Queue::kNone);
    if (slot.runner.has_work()) {
      slot.runner.run_slice();
    } else {
      slot.inspector->run_slice(context_);
    }
    return settle(slot);
  }
}

void MatchScheduler::count(Counters& counters) const {
  counters.matches_in_memory = slots_.size();
  counters.timers = timers_.size();
}

void MatchScheduler::settle(Slot& slot) {
  MatchRunner& runner = slot.runner;
  if (slot.inspector && !slot.inspector->is_busy()) slot.inspector.reset();
  runner.proceed();
  if (runner.is_void()) return drop(slot);
  if (runner.is_done()) {
    if (runner.can_unload()) runner.unload();
    set_timer(slot, kNever);
    const MatchRecord& record = *runner.state().record();
    const bool is_upload = record.game->is_upload() || record.uploaded_players() > 0;
    return move_to(slot, is_upload ? Slot::Queue::kDoneUpload : Slot::Queue::kDone);
  }
  if (runner.has_work() || slot.inspector) {
    move_to(slot, Slot::Queue::kRunning,
            runner.has_work() ? runner.payer() : slot.inspector->payer());
  } else {
    move_to(slot, Slot::Queue::kNone);
  }
  unload_if_unused(slot);
  const Time wake_at = std::min(runner.wake_at(), slot.leave_at);
  if (wake_at < slot.timer) set_timer(slot, wake_at);
}

void MatchScheduler::unload_if_unused(Slot& slot) const {
  constexpr Duration kTimeToReconnect = std::chrono::seconds(10);
  slot.leave_at =
      slot.runner.can_unload() ? std::min(slot.leave_at, context_.now + kTimeToReconnect) : kNever;
  if (context_.now < slot.leave_at) return;
  slot.leave_at = kNever;
  slot.runner.unload();
}

void MatchScheduler::set_timer(Slot& slot, Time at) {
  if (slot.timer != kNever) timers_.erase(timers_.iterator_to(slot));
  slot.timer = at;
  if (at != kNever) timers_.insert(slot);
}

void MatchScheduler::move_to(Slot& slot, Slot::Queue queue, Payer payer) {
  if (slot.queue == queue && slot.payer == payer) return;
  if (slot.queue == Slot::Queue::kDone) done_.erase(done_.iterator_to(slot));
  if (slot.queue == Slot::Queue::kDoneUpload) done_uploads_.erase(done_uploads_.iterator_to(slot));
  if (slot.queue == Slot::Queue::kRunning) {
    const auto own = running_.find(slot.payer);
    own->second.erase(own->second.iterator_to(slot));
    if (own->second.empty()) running_.erase(own);
  }
  if (queue == Slot::Queue::kDone) done_.push_back(slot);
  if (queue == Slot::Queue::kDoneUpload) done_uploads_.push_back(slot);
  if (queue == Slot::Queue::kRunning) running_[payer].push_back(slot);
  const bool is_done = queue == Slot::Queue::kDone || queue == Slot::Queue::kDoneUpload;
  slot.queue = queue;
  slot.payer = payer;
  slot.leave_at = is_done ? context_.now + context_.limits.recent_time : kNever;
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
                           done.front().leave_at <= context_.now)) {
    context_.outbox.to_lobby(Forgotten{done.front().runner.id()});
    drop(done.front());
  }
}

}  // namespace ttt::server
