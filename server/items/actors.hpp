// The actors that are in this node's memory: the live ones that it owns, and finished ones that
// someone is watching. They are all on the first shard, beside the lobby that makes their matches.
#pragma once

#include <map>

#include "items/actor_runner.hpp"

namespace ttt::server {

class Actors {
 public:
  explicit Actors(Context& context) : context_(context), kinds_(context.settings.actor_kinds) {}

  void add_kind(ActorKind kind, MakeActor make) { kinds_[kind] = std::move(make); }

  // `then` is given the new actor's ID once it is stored.
  std::optional<Refusal> create(ActorKind kind, std::vector<Item> first_items,
                                std::function<void(Id)> then);
  // Call this when the store says that this node owns the actor. The actor is loaded if need be,
  // and is given any results that are waiting for it.
  void wake(Id actor);

  void handle(ActorMessage& message);
  void tick();

  std::size_t size() const { return runners_.size(); }

 private:
  // Null if there is no such kind of actor.
  ActorRunner* add(Id actor, bool is_owned);

  Context& context_;
  std::map<ActorKind, MakeActor> kinds_;
  std::map<Id, std::shared_ptr<ActorRunner>> runners_;
};

}  // namespace ttt::server
