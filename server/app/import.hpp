// Copying a SQLite store into PostgreSQL.
#pragma once

#include <filesystem>

#include "model/record.hpp"
#include "postgres/postgres.hpp"

namespace ttt::server {

struct Imported {
  std::size_t copied = 0;
  std::size_t already_there = 0;
  std::vector<Damage> left_behind;
};

// Copies a SQLite store, whole or not at all, but for its damaged matches. Any node then takes its
// live matches over.
Imported import_sqlite(const std::filesystem::path& file, const postgres::Url& url);

}  // namespace ttt::server
