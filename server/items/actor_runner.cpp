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

void ActorRunner::create(std::vector<Item> first_items, std::function<void()> then) {
  is_loaded_ = true;
  actor_->restore(first_items);
  unsaved_.changes.items.push_back(head());
  add({std::move(first_items), {std::move(then)}});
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

void ActorRunner::add(Actor::Changes changes) {
  TTT_ASSERT(is_owned_ || changes.items.empty(), "only its owner changes an actor");
  for (Item& item : changes.items) {
    item.key += key_of(id_);
    item.parent = id_;
    unsaved_.changes.items.push_back(std::move(item));
  }
  for (Actor::Changes::Effect& effect : changes.effects) {
    if (!unsaved_.changes.items.empty()) {
      unsaved_.changes.effects.push_back(std::move(effect));
    } else if (saving_) {
      saving_->changes.effects.push_back(std::move(effect));
    } else {
      carry_out(effect);
    }
  }
}

void ActorRunner::carry_out(Actor::Changes::Effect& effect) {
  std::visit(Overloaded{[](std::function<void()>& then) { then(); },
                        [this](auto& reply) { context_.outbox.reply(std::move(reply)); }},
             effect);
}

void ActorRunner::handle(const Request& request) {
  v1::ClientFrame& frame = context_.request_frame;
  if (!parse_frame(request.frame, frame)) frame.Clear();
  Actor::Changes changes;
  actor_->answer(frame, request.reply_to, changes);
  add({.items = std::move(changes.items)});
  show_soon();  // Before the answer, so that the asker sees the change by the time that it comes.
  add({.effects = std::move(changes.effects)});
}

void ActorRunner::handle(const Created& created) {
  Actor::Changes changes;
  if (is_loaded_) actor_->note_created(created, changes);
  add(std::move(changes));
}

void ActorRunner::handle(const Detach& detach) {
  viewers_.remove(context_, id_, detach);
  actor_->note_left(detach.reply_to);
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
  opened.mutable_opened()->set_now_unix_ms(context_.settings.unix_microseconds() / 1000);
  for (const Attach& each : std::exchange(arrivals_, {})) {
    if (viewers_.has_place_for_spectator(context_, id_, each.reply_to.payer)) {
      viewers_.add(context_, id_, each.reply_to, true);
      context_.outbox.reply(Attached{each.reply_to, id_, true, opened.SerializeAsString(), shown_});
    } else {
      context_.outbox.refuse_channel(each.reply_to, {v1::ERROR_CODE_TOO_MANY_SPECTATORS});
    }
  }
}

void ActorRunner::turn_arrivals_away(const Refusal& why) {
  for (const Attach& each : std::exchange(arrivals_, {})) {
    context_.outbox.refuse_channel(each.reply_to, why);
  }
}

// The view is made now, and shown once all that it shows is stored.
void ActorRunner::show_soon() {
  if (viewers_.is_empty() && arrivals_.empty()) return shown_.body.clear();
  if (next_view_at_ == kNever || (context_.now < next_view_at_ && !shown_.body.empty())) return;
  next_view_at_ = kNever;
  const auto show = [this, view = actor_->view().SerializeAsString()] {
    next_view_at_ = context_.now + actor_->time_between_views(viewers_.spectators());
    if (std::exchange(shown_.body, view) != view)
      viewers_.broadcast(context_.outbox, {id_, shown_});
  };
  add({.effects = {show}});
}

void ActorRunner::proceed() {
  if (is_loaded_ && is_owned_ && !actor_->is_finished()) {
    Actor::Changes changes;
    actor_->act(results_as_of_, changes);
    add(std::move(changes));
    const Serial deadline = actor_->deadline();
    may_have_results_ |=
        results_as_of_ < deadline && deadline <= context_.settings.unix_microseconds();
  }
  if (is_loaded_) show_soon();
  admit_arrivals();
  if (!is_awaiting_store_ && !is_unused() && (!is_owned_ || retry_at_ <= context_.now)) use_store();
}

void ActorRunner::use_store() {
  const auto read = [this](ItemsOfParent query, auto handler) {
    read_began_at_ = context_.settings.unix_microseconds();
    context_.outbox.to_store(ReadItems{std::move(query), await(handler)});
  };
  if (!is_loaded_) return read({id_}, &ActorRunner::on_loaded);

  // A result that has been taken is in the store until that is saved, and would be read again.
  const bool has_taken_results = unsaved_.takes_results || saving_;
  // Reads and writes take turns, so that neither can keep the other waiting for ever.
  const bool is_writes_turn =
      std::exchange(has_just_read_, false) && !unsaved_.changes.items.empty();
  if (is_owned_ && !has_taken_results && !is_writes_turn && std::exchange(may_have_results_, false))
    return read({id_, kind_name<items::Result>()}, &ActorRunner::on_results);

  if (!saving_ && !unsaved_.changes.items.empty()) {
    saving_ = std::exchange(unsaved_, {});
    saving_->finishes = actor_->is_finished();
    if (saving_->finishes) saving_->changes.items.push_back(head());
  }
  if (saving_) {
    context_.outbox.to_store(
        Save{.items = saving_->changes.items, .then = await(&ActorRunner::on_saved)});
  }
}

void ActorRunner::on_loaded(const Items& items) {
  if (!items) {
    retry_at_ = context_.now + kStoreRetryDelay;
    return turn_arrivals_away({v1::ERROR_CODE_STORE_UNAVAILABLE});
  }
  const auto stored_head = std::ranges::find(*items, kind_name<items::Actor>(), &Item::kind);
  const bool is_live = stored_head != items->end() && stored_head->scope == Item::Scope::kOwned;
  is_owned_ &= is_live;
  if (stored_head == items->end()) return turn_arrivals_away(unknown(id_));
  if (is_live && !is_owned_) return turn_arrivals_away({v1::ERROR_CODE_MATCH_MOVING});

  if (!arrivals_.empty())
    context_.outbox.charge(arrivals_.front().reply_to, price::of(items->size(), price::kItemRead));
  std::vector<Item> own;
  std::vector<Item> results;
  const std::string suffix = key_of(id_);
  for (const Item& item : *items) {
    if (item.kind == kind_name<items::Result>()) {
      results.push_back(item);
    } else if (item.scope == Item::Scope::kStored && item.key.ends_with(suffix)) {
      own.emplace_back(item).key.resize(item.key.size() - suffix.size());
    }
  }
  actor_->restore(own);
  is_loaded_ = true;
  // Before it acts, or it would take those matches' players to be free and their games unplayed.
  if (is_owned_) take_results(results);
}

void ActorRunner::on_results(const Items& results) {
  has_just_read_ = true;
  if (results) return take_results(*results);
  retry_at_ = context_.now + kStoreRetryDelay;
  may_have_results_ = true;
}

void ActorRunner::take_results(std::span<const Item> items) {
  results_as_of_ = read_began_at_;
  for (const Item& item : items) {
    unsaved_.changes.items.push_back(item.removal());
    unsaved_.takes_results = true;
    Actor::Changes changes;
    const auto result = item.as<items::Result>();
    if (result && !actor_->is_finished()) actor_->take(*result, changes);
    add(std::move(changes));
  }
}

void ActorRunner::on_saved(bool is_committed) {
  if (!is_committed) {
    retry_at_ = context_.now + kStoreRetryDelay;
    return;
  }
  Batch saved = *std::exchange(saving_, std::nullopt);
  if (saved.finishes) is_owned_ = false;
  for (Actor::Changes::Effect& effect : saved.changes.effects) carry_out(effect);
}

}  // namespace ttt::server
