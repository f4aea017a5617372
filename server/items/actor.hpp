// An actor is something besides a match that lives on one node, can be watched, and outlasts that
// node: a tournament, say. This class is its logic, and does no I/O. An ActorRunner does the rest.
//
// An actor's state is stored as items (see model/item.hpp). Whenever it changes itself, it adds the
// items that have changed to `changes`. The items' keys need only be unique within one actor.
// Nobody is shown a change until it is stored.
//
// A match can name actors as its readers. Each reader is then given that match's result exactly
// once, and results come in the order that they were stored. This holds through any crash, because
// a result is stored in the same commit as the match's ending, and is removed in the same commit as
// the changes that it caused.
#pragma once

#include <vector>

#include "model/item.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::server {

class Actor {
 public:
  using Changes = std::vector<Item>;

  virtual ~Actor() = default;

  // A new actor is given each of its stored items, in the order that they were last written.
  virtual void restore(const Item& item) = 0;

  virtual void take(const items::Result& result, Changes& changes) = 0;
  // A request from one of its viewers. Returns nothing for a request that it does not know.
  virtual std::optional<v1::ServerFrame> answer(const v1::ClientFrame& request,
                                                Changes& changes) = 0;

  // What every viewer is sent on arriving, and again after each change.
  virtual v1::ServerFrame view() const = 0;
  // A finished actor never changes again. It belongs to no node, and retention removes it in time.
  virtual bool is_finished() const = 0;
};

}  // namespace ttt::server
