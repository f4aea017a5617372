// Games, records, keys and items as PostgreSQL's rows. The store and the import both write them.
#pragma once

#include "postgres/postgres.hpp"
#include "store/codec.hpp"

namespace ttt::server {

class PostgresGames {
 public:
  PostgresGames(postgres::Connection& database, const Catalogue& hosted)
      : database_(database), known_(hosted) {}

  // Stores the game first, if need be.
  std::string digest_of(const GamePtr& game, Serial now);
  GamePtr with_digest(const std::string& digest, Detail detail = Detail::kWhole);
  // Reads a match from the row's first five columns: serial, id, whether it is live, record and
  // game.
  MatchRow row_at(const postgres::Rows& rows, int row);

 private:
  const std::string& store(const GamePtr& game);

  postgres::Connection& database_;
  KnownGames known_;
  GameKeys<std::string> stored_;
};

// Rows for one statement, sent as an array for each column.
class Batch {
 public:
  // Most commits have no items, and a statement with no part for them is quicker.
  enum class Items { kNone, kSome };

  void add(const MatchRecord& record, Serial ended_at, PostgresGames& games);
  void add(Serial serial, std::uint32_t position, LoggedKey key);
  void add(const Item& item, MatchId saved_with);

  // Returns a statement that begins with a WITH clause, which `rest` continues. `rest` can use the
  // owner as $1, and the batch as the tables `m` of matches, `k` of keys and `i` of items. In `m`,
  // `stored_id` is the ID of the match that already has that serial, if any does.
  static std::string statement(std::string_view rest, Items items);
  std::vector<postgres::Value> parameters(std::int64_t owner, Items items) const;

 private:
  postgres::Columns matches_{12};
  postgres::Columns keys_{4};
  postgres::Columns items_{8};
};

}  // namespace ttt::server
