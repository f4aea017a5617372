// The keeper of the shared items: the few small items that every thread of every node has in
// memory, such as the operator's rulings. Read them anywhere from `Context::shared`. Change them
// here, on the first shard.
//
// Unlike a move, a change holds on this node at once, before it is stored, so that a ban works even
// on a full disk. It is written again and again until a commit succeeds. Other nodes learn of it
// from the store.
#pragma once

#include <deque>

#include "messages/context.hpp"

namespace ttt::server {

class SharedItems {
 public:
  static constexpr std::size_t kMost = 20'000;

  explicit SharedItems(Context& context) : context_(context) {}

  // Writes items, or their `removal`s. `then` is told whether the first try to store them worked.
  // Returns false, and changes nothing, if there would be too many.
  bool write(std::vector<Item> items, std::function<void(bool is_stored)> then);
  // Replaces the shared items with the store's copy. Changes that are not yet stored are kept.
  void refresh(std::span<const Item> stored);
  // Reads the shared items from the store again, in case retention has removed some. It notices
  // only a change in their number.
  void read_again();
  // The node has lost its lease, so a write that is under way will never be answered.
  void forget_write() { being_stored_ = 0; }
  void tick() { store_soon(); }
  // Unlike `Context::shared`, this has a change from the moment that it is written.
  const ItemTable& latest() const { return *latest_; }

 private:
  struct Change {
    std::vector<Item> items;
    std::function<void(bool)> then;
  };

  void publish(ItemTable table);
  void store_soon();
  void on_saved(bool is_committed);

  Context& context_;
  SharedTable latest_ = context_.shared;
  std::deque<Change> unstored_;
  std::size_t being_stored_ = 0;  // How many changes at the front of `unstored_` are being saved.
  Time retry_at_;
};

}  // namespace ttt::server
