// The table of items in PostgreSQL. A Batch writes them, in the same statement as matches.
#pragma once

#include "postgres/postgres.hpp"
#include "store/store.hpp"

namespace ttt::server {

class PostgresItems {
 public:
  PostgresItems(postgres::Connection& database, std::int64_t node)
      : database_(database), node_(node) {}

  std::vector<Item> read(const ItemQuery& query);
  // Fills in the parts of a sweep that concern items, and the format.
  void sweep(const Sweep& sweep, Swept& swept);

  std::size_t remove_expired(Serial now, std::size_t most);
  std::size_t remove_ended_before(Serial time, std::size_t most);

 private:
  std::vector<Item> select(const std::string& sql, const std::vector<postgres::Value>& parameters);

  postgres::Connection& database_;
  std::int64_t node_;
  std::optional<std::int64_t> shared_version_;  // As of the last sweep.
};

}  // namespace ttt::server
