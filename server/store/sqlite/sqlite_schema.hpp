// The tables of a SQLite store, as the migrations that make them.
#pragma once

#include <span>
#include <string>

namespace ttt::server {

// Entry n takes a store from format n to n + 1. A released entry is never edited.
std::span<const char* const> sqlite_migrations();

// Returns SQL that gives a store of an older format a temporary view named `items`. An import can
// then read that store without migrating it.
std::string sqlite_view_of_items(std::size_t format);

}  // namespace ttt::server
