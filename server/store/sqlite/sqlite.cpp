#include "sqlite/sqlite.hpp"

namespace ttt::server::sqlite {
namespace {

void check(int status, sqlite3* database) {
  if (status == SQLITE_OK) return;
  const std::string message = sqlite3_errmsg(database);
  if (status == SQLITE_CONSTRAINT) throw Conflict(message);
  const int cause = sqlite3_extended_errcode(database);
  if (status != SQLITE_BUSY && status != SQLITE_PROTOCOL && cause != SQLITE_IOERR_LOCK &&
      cause != SQLITE_IOERR_SHMMAP) {
    throw StoreError(message);
  }
  throw StoreError(message +
                   ": another program is writing to it, or it is on a network file system such as "
                   "NFS, where SQLite cannot lock; choose a file on a local disk with --store");
}

}  // namespace

Database::Database(const std::string& path, int flags) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(path.c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  check(status, handle());
  constexpr int kBusyTimeoutMs = 1000;  // Only an operator's own writer can make us wait.
  sqlite3_busy_timeout(handle(), kBusyTimeoutMs);
}

void Database::execute(const std::string& sql) {
  check(sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr), handle());
}

std::int64_t Database::integer(const char* query) {
  Statement statement(*this, query);
  Statement::Rows rows = statement.query();
  return rows.next() ? rows.integer(0) : 0;
}

Statement::Statement(Database& database, const char* sql) {
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v2(database.handle(), sql, -1, &prepared, nullptr), database.handle());
  statement_.reset(prepared);
}

void Statement::bind(int position, std::optional<std::int64_t> value) {
  check(value ? sqlite3_bind_int64(statement_.get(), position, *value)
              : sqlite3_bind_null(statement_.get(), position),
        sqlite3_db_handle(statement_.get()));
}

void Statement::bind(int position, std::string_view blob) {
  check(sqlite3_bind_blob64(statement_.get(), position, blob.data(), blob.size(), SQLITE_STATIC),
        sqlite3_db_handle(statement_.get()));
}

bool Statement::Rows::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) {
    check(status, sqlite3_db_handle(statement_.get()));
  }
  return status == SQLITE_ROW;
}

std::string_view Statement::Rows::blob(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

}  // namespace ttt::server::sqlite
