// Games, records, keys and rulings as PostgreSQL's rows. The store and the import both write them.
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
  // From the first five columns: serial, id, whether it is live, record and game.
  MatchRow row_at(const postgres::Rows& rows, int row);

 private:
  const std::string& store(const GamePtr& game);

  postgres::Connection& database_;
  KnownGames known_;
  GameKeys<std::string> stored_;
};

// Throws StoreError if the database is of format 1, which cannot hold one.
void write_ruling(postgres::Connection& database, const Ruling& ruling, Serial now);

class Batch {
 public:
  void add(const MatchRecord& record, Serial ended_at, PostgresGames& games);
  void add(Serial serial, std::uint32_t position, LoggedKey key);

  // A statement that has the batch as the tables `m` and `k`, and its owner as $1. `rest` goes on
  // with the WITH clause. `m` has the columns of format 1 in their order, and `named` adds the
  // terms.
  static std::string statement(std::string_view rest);
  std::vector<postgres::Value> parameters(std::int64_t owner) const;

 private:
  postgres::Columns matches_{12};
  postgres::Columns keys_{4};
};

}  // namespace ttt::server
