// A SQLite store as a file: claiming it, recognising it, bringing its schema up to date, copying
// it.
#pragma once

#include <filesystem>
#include <span>

#include "sqlite/sqlite.hpp"

namespace ttt::server {

// Entry n takes a store from format n to n + 1. A released entry is never edited.
std::span<const char* const> sqlite_migrations();

class SqliteFile {
 public:
  // Creates it if it is missing. Throws StoreError, leaving the file untouched, if it is foreign,
  // newer than `migrations` know, or open in another server.
  explicit SqliteFile(const std::filesystem::path& path,
                      std::span<const char* const> migrations = sqlite_migrations());

  sqlite::Database& database() { return database_; }

 private:
  // Closing any descriptor of a file drops SQLite's own locks on it, so this one is closed last.
  class Claim {
   public:
    Claim(const std::filesystem::path& path, std::size_t newest_format);
    ~Claim();
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;

   private:
    int descriptor_;
  };

  Claim claim_;
  sqlite::Database database_;
};

// Writes a consistent copy to a new file. A server may be running on the store meanwhile.
void back_up_sqlite(const std::filesystem::path& store, const std::filesystem::path& copy);

}  // namespace ttt::server
