// The lists of finished matches in a SQLite store, and their index for searches.
#pragma once

#include "sqlite/sqlite.hpp"
#include "store/codec.hpp"

namespace ttt::server {

// Begins a query whose first five columns are those of a MatchRow.
inline constexpr std::string_view kSelectMatch =
    "SELECT serial, id, ended_at IS NULL, record, game";

class SqliteLists {
 public:
  using RowReader = std::function<MatchRow(const sqlite::Statement::Rows&)>;

  SqliteLists(sqlite::Database& database, RowReader read_row)
      : database_(database), read_row_(std::move(read_row)) {}

  void fill(PageMaker& page);
  std::size_t index_some(std::size_t most);

  // These are parts of their caller's transaction.
  void add(Serial serial) { add_.run(serial); }
  void remove(std::span<const Serial> serials);

 private:
  // `rest` follows a column for the rank.
  sqlite::Statement select(std::string_view rest);
  void offer(sqlite::Statement::Rows rows, PageMaker& page);
  std::int64_t last_indexed();

  sqlite::Database& database_;
  RowReader read_row_;
  sqlite::Statement add_{database_, "INSERT OR IGNORE INTO endings (serial) VALUES (?)"};
  sqlite::Statement last_indexed_{database_,
                                  "SELECT rowid FROM search ORDER BY rowid DESC LIMIT 1"};
  sqlite::Statement newest_ = select(
      "0 FROM matches INDEXED BY finished_matches WHERE ended_at IS NOT NULL AND listed "
      "AND serial < ? ORDER BY serial DESC");
  sqlite::Statement last_ended_ = select(
      "place FROM endings CROSS JOIN matches USING (serial) WHERE place < ? AND place > ? "
      "AND listed ORDER BY place DESC");
  sqlite::Statement with_terms_ = select(
      "place FROM search CROSS JOIN endings ON place = search.rowid CROSS JOIN matches "
      "USING (serial) WHERE search.rowid < ? AND search MATCH CAST(? AS TEXT) AND listed "
      "ORDER BY search.rowid DESC");
};

}  // namespace ttt::server
