// The lists of matches in PostgreSQL, and what they need beside the records.
#pragma once

#include "postgres/postgres_rows.hpp"

namespace ttt::server {

class PostgresLists {
 public:
  PostgresLists(postgres::Connection& database, PostgresGames& games)
      : database_(database), games_(games) {}

  void fill(PageMaker& page);
  std::size_t index_some(std::size_t most);
  void note(const AttendanceNews& news, std::int64_t owner);

 private:
  void fill_with_newest(PageMaker& page);
  bool fill_from_window(PageMaker& page, const std::string& terms);
  void fill_by_terms(PageMaker& page, const std::string& terms);
  void give_terms(const postgres::Rows& rows);
  void offer(const postgres::Rows& rows, PageMaker& page);

  postgres::Connection& database_;
  PostgresGames& games_;
};

}  // namespace ttt::server
