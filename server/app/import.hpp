// Copying a SQLite store into PostgreSQL.
#pragma once

#include <filesystem>

#include "postgres/postgres.hpp"

namespace ttt::server {

struct Imported {
  std::size_t copied = 0;
  std::size_t already_there = 0;
};

// Copies a SQLite store, whole or not at all. Any node then takes its live matches over.
Imported import_sqlite(const std::filesystem::path& file, const postgres::Url& url);

}  // namespace ttt::server
