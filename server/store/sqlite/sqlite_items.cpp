#include "sqlite/sqlite_items.hpp"

#include "store/codec.hpp"

namespace ttt::server {
namespace {

Item item_at(const sqlite::Statement::Rows& rows) {
  return {.kind = std::string(rows.blob(0)),
          .key = std::string(rows.blob(1)),
          .value = std::string(rows.blob(2)),
          .scope = static_cast<Item::Scope>(rows.integer(3)),
          .parent = static_cast<Id>(rows.integer(4)),
          .expires_at = time_from_column(rows.integer(5)),
          .ended_at = time_from_column(rows.integer(6))};
}

std::vector<Item> items_in(sqlite::Statement::Rows rows) {
  std::vector<Item> items;
  while (rows.next()) items.push_back(item_at(rows));
  return items;
}

}  // namespace

sqlite::Statement& SqliteItems::prepared(std::string_view sql) {
  if (const auto known = statements_.find(sql); known != statements_.end()) return known->second;
  const std::string text(sql);
  return statements_.try_emplace(text, database_, text.c_str()).first->second;
}

sqlite::Statement& SqliteItems::select(std::string_view rest) {
  return prepared("SELECT kind, key, value, scope, parent, expires_at, ended_at FROM items " +
                  std::string(rest));
}

void SqliteItems::write(const Item& item) {
  if (!item.value) {
    return prepared("DELETE FROM items WHERE kind = CAST(? AS TEXT) AND key = ?")
        .run(item.kind, item.key);
  }
  prepared("INSERT OR REPLACE INTO items VALUES (NULL, CAST(? AS TEXT), ?, ?, ?, ?, ?, ?)")
      .run(item.kind, item.key, *item.value, static_cast<int>(item.scope), to_column(item.parent),
           time_to_column(item.expires_at), time_to_column(item.ended_at));
}

std::vector<Item> SqliteItems::read(const ItemQuery& query) {
  const auto in_range = [this](const ItemsInRange& range) {
    return select("WHERE kind = CAST(? AS TEXT) AND key >= ? AND key < ? ORDER BY key LIMIT ?")
        .query(range.kind, range.from, range.below, range.most);
  };
  const auto of_parent = [this](const ItemsOfParent& family) {
    const auto parent = static_cast<std::int64_t>(family.parent);
    if (family.kind.empty()) return select("WHERE parent = ? ORDER BY version").query(parent);
    return select("WHERE parent = ? AND kind = CAST(? AS TEXT) ORDER BY version")
        .query(parent, family.kind);
  };
  const auto in_scope = [this](const ItemsInScope& all) {
    return select("WHERE scope = ? AND scope <> 0").query(static_cast<int>(all.scope));
  };
  return items_in(std::visit(Overloaded{in_range, of_parent, in_scope}, query));
}

void SqliteItems::for_each(const std::function<void(const Item&)>& visit) {
  for (auto rows = select("ORDER BY version").query(); rows.next();) visit(item_at(rows));
}

std::vector<Item> SqliteItems::expired(Serial now, std::size_t most) {
  return items_in(select("WHERE expires_at <= ? LIMIT ?").query(now, most));
}

std::vector<Item> SqliteItems::ended_before(Serial time, std::size_t most) {
  return items_in(select("WHERE ended_at < ? LIMIT ?").query(time, most));
}

void SqliteItems::remove_children_of(std::span<const Id> parents) {
  for (const Id parent : parents) {
    prepared("DELETE FROM items WHERE parent = ?").run(static_cast<std::int64_t>(parent));
  }
}

}  // namespace ttt::server
