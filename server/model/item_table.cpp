#include "model/item_table.hpp"

#include <fmt/format.h>

namespace ttt::server {

std::string key_of(std::uint64_t number) {
  return fmt::format("{:016x}", number);
}

ItemTable::ItemTable(std::span<const Item> items) {
  for (const Item& item : items) write(item);
}

const Item* ItemTable::find(const std::string& kind, const std::string& key) const {
  const auto found = rows_.find({kind, key});
  return found == rows_.end() ? nullptr : &found->second.item;
}

void ItemTable::for_each(const std::string& kind,
                         const std::function<void(const Item&)>& visit) const {
  for (auto row = rows_.lower_bound({kind, ""}); row != rows_.end() && row->first.first == kind;
       ++row) {
    visit(row->second.item);
  }
}

std::vector<Item> ItemTable::read(const ItemQuery& query) const {
  return std::visit([this](const auto& which) { return select(which); }, query);
}

std::vector<Item> ItemTable::select(const ItemsInRange& range) const {
  std::vector<Item> items;
  const std::pair end(range.kind, range.below);
  for (auto row = rows_.lower_bound({range.kind, range.from});
       row != rows_.end() && row->first < end && items.size() < range.most; ++row) {
    items.push_back(row->second.item);
  }
  return items;
}

std::vector<Item> ItemTable::select(const ItemsOfParent& family) const {
  std::map<std::uint64_t, const Item*> in_order;
  for (auto row = rows_.lower_bound({family.kind, ""});
       row != rows_.end() && (family.kind.empty() || row->first.first == family.kind); ++row) {
    if (row->second.item.parent == family.parent) in_order[row->second.written] = &row->second.item;
  }
  std::vector<Item> items;
  items.reserve(in_order.size());
  for (const auto& [written, item] : in_order) items.push_back(*item);
  return items;
}

std::vector<Item> ItemTable::select(const ItemsInScope& all) const {
  std::vector<Item> items;
  for (const auto& [name, row] : rows_) {
    if (row.item.scope == all.scope) items.push_back(row.item);
  }
  return items;
}

void ItemTable::write(const Item& item) {
  if (item.value) {
    rows_[{item.kind, item.key}] = {item, ++writes_};
  } else {
    rows_.erase({item.kind, item.key});
  }
}

std::size_t ItemTable::remove_if(const std::function<bool(const Item&)>& is_unwanted) {
  return std::erase_if(rows_, [&](const auto& row) { return is_unwanted(row.second.item); });
}

}  // namespace ttt::server
