#pragma once

#include <filesystem>
#include <memory>

#include "store/postgres.hpp"
#include "store/store.hpp"

namespace ttt::server {

// The store as `node` uses it, which must hold a Lease.
std::unique_ptr<SharedStore> open_postgres_store(const postgres::Url& url, NodeId node,
                                                 const Catalogue& games);

struct Imported {
  std::size_t copied = 0;
  std::size_t already_there = 0;
};

// Copies a SQLite store, whole or not at all. Any node then takes its live matches over.
Imported import_sqlite(const std::filesystem::path& file, const postgres::Url& url);

}  // namespace ttt::server
