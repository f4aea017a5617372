// Wraps the small part of libpq that the store needs. The wrappers own their handles, give every
// statement a deadline, and report failures by throwing StoreError.
#pragma once

#include <libpq-fe.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/store.hpp"

namespace ttt::server::postgres {

inline constexpr Duration kNoTimeLimit = std::chrono::years(100);

// A statement gave up waiting for a lock.
struct Busy : StoreError {
  using StoreError::StoreError;
};

// What the planner may do with one statement. A statement is planned once, perhaps while its tables
// are empty or their statistics say so, and must stay quick as they fill. So any statement on a
// table that grows says how it is to be run. It also avoids joins, whose order follows those
// statistics.
enum class Plan : std::uint8_t {
  kFree,
  kByIndex,
  kInIndexOrder,  // It must not sort, either.
  kByBitmap,      // For a GIN index.
};

// A connection URL. It may hold a password, so it is never printed, and no message has any of it.
class Url {
 public:
  // Whether the text looks meant as a URL, so that a mistyped URL is not taken for a file's name.
  static bool is_meant(std::string_view text);

  explicit Url(const std::string& text);  // Throws StoreError.

  const std::string& text() const { return text_; }
  std::string without_password(std::string_view message) const;

  // The name that its connections have in the database. It is random, and copies of a Url share it.
  const std::string& session_name() const { return session_name_; }
  Url with_new_session_name() const { return Url(text_); }

 private:
  std::string text_;
  std::string password_;
  std::string session_name_;
};

struct Bytes {
  std::string_view bytes;
};

// A parameter, in PostgreSQL's text form.
class Value {
 public:
  Value(std::nullopt_t /*null*/) {}
  Value(std::int64_t number) : text_(std::to_string(number)) {}
  Value(std::string text) : text_(std::move(text)) {}
  Value(Bytes bytes);
  template <typename T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value(std::nullopt)) {}

  const char* c_str() const { return text_ ? text_->c_str() : nullptr; }

 private:
  std::optional<std::string> text_;
};

// Rows of numbers and bytes, as one array for each column, which `unnest` turns back into rows.
class Columns {
 public:
  explicit Columns(std::size_t count) : arrays_(count) {}

  void add_row(std::initializer_list<Value> row);
  void append_to(std::vector<Value>& parameters) const;

 private:
  std::vector<std::string> arrays_;
};

class Rows {
 public:
  explicit Rows(PGresult* result) : result_(result, PQclear) {}

  int size() const { return PQntuples(result_.get()); }
  std::int64_t integer(int row, int column) const;  // 0 for null.
  bool flag(int row, int column) const { return text(row, column) == "t"; }
  std::string_view text(int row, int column) const;
  std::string bytes(int row, int column) const;

 private:
  friend class Connection;

  std::unique_ptr<PGresult, decltype(&PQclear)> result_;
};

// A connection never reconnects. Once anything has failed the connection is closed, and everything
// after that fails too, so a write whose fate is unknown is never followed by another.
class Connection {
 public:
  Connection(Url url, Duration patience);

  // `sql` must never be freed or changed, because the statement is prepared on first use and is
  // looked up by its address from then on.
  Rows query(Plan plan, const char* sql, const std::vector<Value>& parameters = {});
  void execute(const std::string& statements);

  void set_patience(Duration patience) { patience_ = patience; }
  [[noreturn]] void fail(std::string_view why);
  void check_open();  // Throws if the database has closed the connection meanwhile.
  bool is_closed() const { return handle_ == nullptr; }

  // This machine's address as the database sees it, or nothing over a Unix socket.
  std::optional<std::string> own_host() const;

 private:
  PGconn* handle();
  void await_result(Time deadline);
  Rows await(int was_sent);

  Url url_;
  Duration patience_;
  Plan plan_ = Plan::kFree;
  std::unique_ptr<PGconn, decltype(&PQfinish)> handle_{nullptr, PQfinish};
  std::map<const char*, std::string> prepared_;
};

}  // namespace ttt::server::postgres
