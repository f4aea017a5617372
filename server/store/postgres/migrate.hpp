// Raises a cluster's format, but only as far as all of its running nodes know. See model/format.hpp
// for what a format is.
//
// A migration runs on a connection of its own, with no time limit, so it finishes however long it
// takes and costs no node its lease. It is one transaction, and runs once however many nodes start
// together.
#pragma once

#include "model/log.hpp"
#include "postgres/postgres.hpp"
#include "postgres/postgres_schema.hpp"

namespace ttt::server {

// Takes the database as far as the running nodes allow. Throws StoreError, and changes nothing, if
// its format is newer than ours, or if nodes are running that are too old to share it with.
//
// Waiting for a lock would hold up every node behind it. So after a moment this gives way, by
// throwing postgres::Busy.
void try_to_migrate(const postgres::Url& url,
                    std::span<const Migration> migrations = postgres_migrations());

// Like `try_to_migrate`, but after giving way it waits a second and tries again.
void migrate(const postgres::Url& url, const Log& log = {},
             std::span<const Migration> migrations = postgres_migrations());

// 0 if the database has none of our tables.
std::size_t format_of(postgres::Connection& database);

}  // namespace ttt::server
