// The tables in PostgreSQL, as the migrations that make them.
#pragma once

#include <span>

namespace ttt::server {

// A migration has two halves, so that nodes of two releases can share the database between them.
struct Migration {
  // The first new node runs this before it joins. The older nodes must still work afterwards, and
  // whatever they write must reach the new tables. A new node needs nothing more.
  const char* prepare;
  // This runs as the format rises, once the last older node has gone. It drops what only they used.
  const char* finish = "";
};

// Entry n takes a database from format n to n + 1. A released entry is never edited.
std::span<const Migration> postgres_migrations();

}  // namespace ttt::server
