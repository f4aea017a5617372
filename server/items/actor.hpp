// An actor is something besides a match that lives on one node, can be watched, and outlasts that
// node: an event, say. This class is its logic, and does no I/O. An ActorRunner does the rest.
//
// An actor's state is stored as items (see model/item.hpp). Whenever it changes itself, it adds the
// items that have changed to `changes`. The items' keys need only be unique within one actor.
// Nobody is shown a change until it is stored.
//
// A match can name actors as its readers. Each reader is then given that match's result exactly
// once, and results come in the order that they were stored. This holds through any crash, because
// a result is stored in the same commit as the match's ending, and is removed in the same commit as
// the changes that it caused. Until then, the reader's items include an Awaited for that match.
#pragma once

#include <vector>

#include "messages/messages.hpp"

namespace ttt::server {

class Actor {
 public:
  struct Changes {
    using Effect = std::variant<Answer, Refused, std::function<void()>>;

    void answer(const ReplyTo& to, const v1::ServerFrame& frame) {
      effects.emplace_back(Answer{to, frame.SerializeAsString()});
    }
    void refuse(const ReplyTo& to, const Refusal& why) {
      effects.emplace_back(
          Refused{to, v1::SCOPE_REQUEST, why.code, error_frame(why, v1::SCOPE_REQUEST)});
    }

    std::vector<Item> items;
    // These happen in order, once the items and all earlier changes are stored.
    std::vector<Effect> effects;
  };

  virtual ~Actor() = default;

  // A new actor is given its stored items, in the order that they were last written.
  virtual void restore(std::span<const Item> items) = 0;

  virtual void take(const items::Result& result, Changes& changes) = 0;
  // A request from one of its viewers. It must be answered or refused once, now or later.
  virtual void answer(const v1::ClientFrame& request, const ReplyTo& asker, Changes& changes) = 0;
  virtual void note_left(const ReplyTo& /*viewer*/) {}
  virtual void note_created(const Created& /*created*/, Changes& /*changes*/) {}

  // Does whatever is due. It is called after every message, and many times a second. The actor has
  // been given every result that was stored before the time `results_as_of`.
  virtual void act(Serial /*results_as_of*/, Changes& /*changes*/) {}
  // A time that `results_as_of` must reach, even if no more results come.
  virtual Serial deadline() const { return kForEver; }

  // What every viewer is sent on arriving, and again when it has changed.
  virtual v1::ServerFrame view() const = 0;
  virtual Duration time_between_views(std::uint32_t /*viewers*/) const { return {}; }

  // A finished actor never changes again. It belongs to no node, and retention removes it in time.
  virtual bool is_finished() const = 0;
};

}  // namespace ttt::server
