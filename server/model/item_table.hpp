// Items in memory. Every thread has a table of the shared items, and a server that runs with no
// store keeps all of its items in one.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "model/item.hpp"

namespace ttt::server {

class ItemTable {
 public:
  ItemTable() = default;
  explicit ItemTable(std::span<const Item> items);

  // Null if there is no such item.
  const Item* find(const std::string& kind, const std::string& key) const;

  template <typename Message>
  std::optional<Message> get(const std::string& key) const {
    const Item* item = find(kind_name<Message>(), key);
    return item != nullptr ? item->as<Message>() : std::nullopt;
  }

  // In order of key.
  void for_each(const std::string& kind, const std::function<void(const Item&)>& visit) const;
  std::vector<Item> read(const ItemQuery& query) const;
  std::size_t size() const { return rows_.size(); }

  void write(const Item& item);
  // Returns how many it removed.
  std::size_t remove_if(const std::function<bool(const Item&)>& is_unwanted);

 private:
  struct Row {
    Item item;
    std::uint64_t written;  // Counts writes.
  };

  std::vector<Item> select(const ItemsInRange& range) const;
  std::vector<Item> select(const ItemsOfParent& family) const;
  std::vector<Item> select(const ItemsInScope& all) const;

  std::map<std::pair<std::string, std::string>, Row> rows_;  // By kind and key.
  std::uint64_t writes_ = 0;
};

// A table that is never changed, only replaced, so that threads can share it.
using SharedTable = std::shared_ptr<const ItemTable>;

}  // namespace ttt::server
