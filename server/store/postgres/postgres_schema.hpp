#pragma once

#include <span>

#include "postgres/postgres.hpp"

namespace ttt::server {

// The first half of every advisory lock that we take. The second is a node's ID, or 0 to migrate.
inline constexpr std::int32_t kLockSpace = 0x4C433254;  // "LC2T"

// Entry n takes a database from format n to n + 1. A released entry is never edited.
std::span<const char* const> postgres_migrations();

// In one transaction, and once, however many nodes start together. Throws StoreError, and changes
// nothing, if the database has a newer format.
void migrate(const postgres::Url& url,
             std::span<const char* const> migrations = postgres_migrations());

}  // namespace ttt::server
