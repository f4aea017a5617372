// Wraps the small part of SQLite's C interface that the store needs. The wrappers own their
// handles, and report failures by throwing StoreError.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <sqlite3.h>

#include "store/store.hpp"

namespace ttt::server::sqlite {

// A write broke a rule of the schema. Its transaction can go on.
struct Conflict : StoreError {
  using StoreError::StoreError;
};

class Database {
 public:
  Database(const std::string& path, int flags);

  void execute(const std::string& sql);
  std::int64_t integer(const char* query);

  void transaction(const auto& work) {
    execute("BEGIN IMMEDIATE");
    try {
      work();
      execute("COMMIT");
    } catch (...) {
      // Fails harmlessly where SQLite has already rolled back, as it does on a full disk.
      sqlite3_exec(handle(), "ROLLBACK", nullptr, nullptr, nullptr);
      throw;
    }
  }

  sqlite3* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
};

class Statement {
 public:
  // One execution. The statement is ready for another when this is destroyed.
  class Rows {
   public:
    explicit Rows(sqlite3_stmt* statement) : statement_(statement, sqlite3_reset) {}

    bool next();
    std::int64_t integer(int column) const {
      return sqlite3_column_int64(statement_.get(), column);
    }
    std::string_view blob(int column) const;

   private:
    std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> statement_;
  };

  Statement(Database& database, const char* sql);

  // Blobs are not copied, so they must outlive the rows.
  template <typename... Values>
  Rows query(const Values&... values) {
    [[maybe_unused]] int position = 0;
    (bind(++position, values), ...);
    return Rows(statement_.get());
  }

  template <typename... Values>
  void run(const Values&... values) {
    query(values...).next();
  }

 private:
  void bind(int position, std::optional<std::int64_t> value);
  void bind(int position, std::string_view blob);

  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_{nullptr, sqlite3_finalize};
};

}  // namespace ttt::server::sqlite
