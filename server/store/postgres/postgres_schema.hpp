#pragma once

#include <span>

#include "postgres/postgres.hpp"

namespace ttt::server {

// The first half of the advisory locks of version 0.1, which every schema of a database shares. The
// second is a node's ID, or 0 to migrate. Later nodes use the ID of their own table of nodes.
inline constexpr std::int32_t kSharedLockSpace = 0x4C433254;  // "LC2T"

// Entry n takes a database from format n to n + 1. A released entry is never edited.
std::span<const char* const> postgres_migrations();

// In one transaction, and once, however many nodes start together. Throws StoreError, and changes
// nothing, if the database has a newer format. It leaves format 1 alone while a node of version 0.1
// holds a lease, since that would go on without knowing of the new tables.
void migrate(postgres::Connection& database,
             std::span<const char* const> migrations = postgres_migrations());
void migrate(const postgres::Url& url,
             std::span<const char* const> migrations = postgres_migrations());

// 0 if it has none of our tables.
std::size_t format_of(postgres::Connection& database);

}  // namespace ttt::server
