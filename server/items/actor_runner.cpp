#include "items/actor_runner.hpp"

#include "model/assert.hpp"
#include "ttt/framing.hpp"

namespace ttt::server {

template <typename Answered>
std::function<void(Answered)> ActorRunner::await(void (ActorRunner::*handler)(Answered)) {
  is_awaiting_store_ = true;
  return [runner = weak_from_this(), handler](Answered answer) {
    const std::shared_ptr<ActorRunner> self = runner.lock();
    if (!self) return;
    self->is_awaiting_store_ = false;
    (*self.*handler)(answer);
    self->proceed();
  };
}

void ActorRunner::create(Actor::Changes first_items, std::function<void()> then) {
  is_loaded_ = true;
  for (const Item& item : first_items) actor_->restore(item);
  add_changes(std::move(first_items));
  unsaved_.items.push_back(head());
  unsaved_.then = std::move(then);
}

// The item that says that the actor exists, and whether it is live.
Item ActorRunner::head() const {
  Item item = Item::of(key_of(id_), items::Actor());
  item.parent = id_;
  if (actor_->is_finished()) {
    item.ended_at = context_.settings.unix_microseconds();
  } else {
    item.scope = Item::Scope::kOwned;
  }
  return item;
}

void ActorRunner::add_changes(Actor::Changes changes) {
  TTT_ASSERT(is_owned_ || changes.empty(), "only its owner changes an actor");
  for (Item& item : changes) {
    item.key.insert(0, key_of(id_));
    item.parent = id_;
    unsaved_.items.push_back(std::move(item));
  }
}

void ActorRunner::handle(const Request& request) {
  v1::ClientFrame& frame = context_.request_frame;
  if (!parse_frame(request.frame, frame)) frame.Clear();
  Actor::Changes changes;
  const std::optional<v1::ServerFrame> answer = actor_->answer(frame, changes);
  add_changes(std::move(changes));
  if (!answer) return context_.outbox.refuse_request(request.reply_to, unknown_request());
  if (unsaved_.items.empty() && !saving_) return context_.outbox.answer(request.reply_to, *answer);
  Batch& batch = unsaved_.items.empty() ? *saving_ : unsaved_;
  batch.answers.push_back({request.reply_to, answer->SerializeAsString()});
}

void ActorRunner::handle(const Attach& attach) {
  if (attach.token) {
    context_.outbox.refuse_channel(attach.reply_to, {v1::ERROR_CODE_WRONG_TOKEN});
  } else if (arrivals_.size() >= context_.limits.spectators) {
    context_.outbox.refuse_channel(attach.reply_to, {v1::ERROR_CODE_BUSY});
  } else {
    arrivals_.push_back(attach);
  }
}

void ActorRunner::admit_arrivals() {
  if (arrivals_.empty() || shown_.body.empty()) return;
  v1::ServerFrame opened;
  opened.mutable_opened()->set_match(to_string(id_));
  for (const Attach& each : std::exchange(arrivals_, {})) {
    if (viewers_.has_place_for_spectator(context_, id_, each.reply_to.payer)) {
      viewers_.add(context_, id_, each.reply_to, true);
      context_.outbox.reply(Attached{each.reply_to, id_, true, opened.SerializeAsString(), shown_});
    } else {
      context_.outbox.refuse_channel(each.reply_to, {v1::ERROR_CODE_TOO_MANY_SPECTATORS});
    }
  }
}

void ActorRunner::turn_arrivals_away(v1::ErrorCode code) {
  for (const Attach& each : std::exchange(arrivals_, {})) {
    context_.outbox.refuse_channel(each.reply_to, {code});
  }
}

void ActorRunner::proceed() {
  admit_arrivals();
  if (is_awaiting_store_ || is_unused() || (is_owned_ && context_.now < retry_at_)) return;
  Outbox& outbox = context_.outbox;
  if (!is_loaded_)
    return outbox.to_store(ReadItems{ItemsOfParent{id_}, await(&ActorRunner::on_loaded)});

  // A result that has been taken is in the store until that is saved, and would be read again.
  const bool has_taken_results = unsaved_.takes_results || saving_;
  if (is_owned_ && !has_taken_results && std::exchange(may_have_results_, false)) {
    return outbox.to_store(
        ReadItems{ItemsOfParent{id_, kind_name<items::Result>()}, await(&ActorRunner::on_results)});
  }
  if (!saving_ && !unsaved_.items.empty()) {
    saving_ = std::exchange(unsaved_, {});
    saving_->view = actor_->view().SerializeAsString();
    saving_->finishes = actor_->is_finished();
    if (saving_->finishes) saving_->items.push_back(head());
  }
  if (saving_)
    outbox.to_store(Save{.items = saving_->items, .then = await(&ActorRunner::on_saved)});
}

void ActorRunner::on_loaded(const Items& items) {
  if (!items) {
    retry_at_ = context_.now + kStoreRetryDelay;
    return turn_arrivals_away(v1::ERROR_CODE_STORE_UNAVAILABLE);
  }
  const auto stored_head = std::ranges::find(*items, kind_name<items::Actor>(), &Item::kind);
  const bool is_live = stored_head != items->end() && stored_head->scope == Item::Scope::kOwned;
  is_owned_ &= is_live;
  if (stored_head == items->end()) return turn_arrivals_away(v1::ERROR_CODE_UNKNOWN_MATCH);
  if (is_live && !is_owned_) return turn_arrivals_away(v1::ERROR_CODE_MATCH_MOVING);

  for (Item item : *items) {
    if (item.kind == stored_head->kind || item.kind == kind_name<items::Result>()) continue;
    item.key.erase(0, key_of(id_).size());
    actor_->restore(item);
  }
  is_loaded_ = true;
  shown_.body = actor_->view().SerializeAsString();
}

void ActorRunner::on_results(const Items& results) {
  if (!results) {
    retry_at_ = context_.now + kStoreRetryDelay;
    may_have_results_ = true;
    return;
  }
  for (const Item& item : *results) {
    Actor::Changes changes;
    const auto result = item.as<items::Result>();
    if (result && !actor_->is_finished()) actor_->take(*result, changes);
    add_changes(std::move(changes));
    unsaved_.items.push_back(item.removal());
    unsaved_.takes_results = true;
  }
}

void ActorRunner::on_saved(bool is_committed) {
  if (!is_committed) {
    retry_at_ = context_.now + kStoreRetryDelay;
    return;
  }
  Batch saved = *std::exchange(saving_, std::nullopt);
  if (saved.finishes) is_owned_ = false;
  if (saved.view != shown_.body) {
    shown_.body = std::move(saved.view);
    viewers_.broadcast(context_.outbox, {id_, shown_});
  }
  for (Answer& answer : saved.answers) context_.outbox.reply(std::move(answer));
  if (saved.then) saved.then();
}

}  // namespace ttt::server
