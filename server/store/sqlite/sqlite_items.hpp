// The table of items in a SQLite store. Writes are parts of their caller's transaction.
#pragma once

#include "sqlite/sqlite.hpp"

namespace ttt::server {

class SqliteItems {
 public:
  explicit SqliteItems(sqlite::Database& database) : database_(database) {}

  void write(const Item& item);
  std::vector<Item> read(const ItemQuery& query);
  // In the order that they were written.
  void for_each(const std::function<void(const Item&)>& visit);

  std::vector<Item> expired(Serial now, std::size_t most);
  std::vector<Item> ended_before(Serial time, std::size_t most);
  void remove_children_of(std::span<const Id> parents);

 private:
  // Each is prepared when it is first used, since a tool may be reading a file of an older format.
  sqlite::Statement& prepared(std::string_view sql);
  sqlite::Statement& select(std::string_view rest);

  sqlite::Database& database_;
  std::map<std::string, sqlite::Statement, std::less<>> statements_;
};

}  // namespace ttt::server
