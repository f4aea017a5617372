#include "items/actors.hpp"

#include "model/assert.hpp"

namespace ttt::server {

ActorRunner* Actors::add(Id actor, bool is_owned) {
  const auto kind = kinds_.find(kind_of(actor));
  if (kind == kinds_.end()) return nullptr;
  return (runners_[actor] =
              std::make_shared<ActorRunner>(context_, actor, kind->second(actor), is_owned))
      .get();
}

std::optional<Refusal> Actors::create(ActorKind kind, std::vector<Item> first_items,
                                      std::function<void(Id)> then) {
  // An older node would neither adopt an actor nor store results for it.
  if (context_.format < Format::kVersion03) return needs_upgrade("an event");
  const Id actor = actor_id_from(kind, context_.settings.random_bits());
  ActorRunner* runner = add(actor, true);
  TTT_ASSERT(runner != nullptr, "every kind of actor has been added");
  runner->create(std::move(first_items), [actor, then = std::move(then)] { then(actor); });
  runner->proceed();
  return std::nullopt;
}

void Actors::wake(Id actor) {
  const auto found = runners_.find(actor);
  ActorRunner* runner = found != runners_.end() ? found->second.get() : nullptr;
  if (runner == nullptr || runner->is_only_looking()) {
    // A load that began before the actor was adopted may have missed its last owner's writes.
    if (runner != nullptr) runner->turn_arrivals_away({v1::ERROR_CODE_MATCH_MOVING});
    runner = add(actor, true);
  }
  if (runner == nullptr) return;
  runner->handle(ResultWaiting{});
  runner->proceed();
}

void Actors::handle(ActorMessage& message) {
  const auto found = runners_.find(message.actor);
  ActorRunner* runner = found != runners_.end() ? found->second.get() : nullptr;
  if (const auto* attach = std::get_if<Attach>(&message.body);
      attach != nullptr && runner == nullptr) {
    runner = add(message.actor, false);
    if (runner == nullptr) {
      context_.outbox.refuse_channel(attach->reply_to, {v1::ERROR_CODE_UNKNOWN_MATCH});
    }
  }
  if (runner == nullptr)
    return;  // A result for an actor of another node, whose sweep will find it.
  std::visit([&](const auto& body) { runner->handle(body); }, message.body);
  runner->proceed();
}

void Actors::tick() {
  for (const auto& [actor, runner] : runners_) runner->proceed();
  std::erase_if(runners_, [](const auto& each) { return each.second->is_unused(); });
}

}  // namespace ttt::server
