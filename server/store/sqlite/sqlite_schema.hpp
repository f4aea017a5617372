// The tables of a SQLite store, as the migrations that make them.
#pragma once

#include <span>
#include <string>

namespace ttt::server {

// Entry n takes a store from format n to n + 1. A released entry is never edited.
std::span<const char* const> sqlite_migrations();

// For a tool that may not write. This makes an older store seem to have the table of items.
std::string sqlite_view_of_items(std::size_t format);

}  // namespace ttt::server
