// A SQLite store as a file: how it is claimed, recognised, migrated and copied.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <span>

#include "sqlite/sqlite.hpp"
#include "sqlite/sqlite_schema.hpp"

namespace ttt::server {

class SqliteFile {
 public:
  struct ReadOnly {};

  // Creates the file if it is missing. Throws StoreError, leaving the file untouched, if it is not
  // one of our stores, is newer than `migrations` know, or is open in another server.
  explicit SqliteFile(const std::filesystem::path& path,
                      std::span<const char* const> migrations = sqlite_migrations());
  // Opens the file for a backup or an import. Nothing is written, so the file may have an older
  // format, and a server may be running on it.
  SqliteFile(const std::filesystem::path& path, ReadOnly read_only);

  sqlite::Database& database() { return database_; }
  bool is_in_use() const { return !claim_.is_held(); }

  // Throws if the file or its log has been deleted or replaced, which SQLite does not notice.
  void check_in_place();
  // A file that version 0.1 created must be rewritten once before it can shrink.
  void allow_shrinking();

 private:
  // Closing any descriptor of a file drops SQLite's own locks on it, so this one is closed last.
  class Claim {
   public:
    Claim(const std::filesystem::path& path, std::size_t newest_format, bool is_to_write);
    ~Claim();
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;

    bool is_held() const { return is_held_; }

   private:
    int descriptor_;
    bool is_held_ = false;
  };

  std::string rescue();

  std::filesystem::path path_;
  Claim claim_;
  sqlite::Database database_;
  std::string log_path_;
  ino_t inode_ = 0;
  ino_t log_inode_ = 0;
  std::string loss_;
};

// Writes a consistent copy to a new file. A server may be running on the store meanwhile.
void back_up_sqlite(const std::filesystem::path& store, const std::filesystem::path& copy);

}  // namespace ttt::server
