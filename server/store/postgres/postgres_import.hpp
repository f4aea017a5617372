// Copying a SQLite store into PostgreSQL.
#pragma once

#include "postgres/postgres.hpp"
#include "store/codec.hpp"

namespace ttt::server {

struct Imported {
  std::size_t copied = 0;
  std::size_t already_there = 0;
  std::vector<Damage> left_behind;
};

// Copies everything that `read` gives to the visitor, but for damaged matches. It copies all or
// nothing. Whatever the database already has is left as it is. Any node then adopts what is live.
Imported import_into(const postgres::Url& url,
                     const std::function<void(const StoreVisitor&)>& read);

}  // namespace ttt::server
