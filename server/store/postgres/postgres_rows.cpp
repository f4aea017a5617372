#include "postgres/postgres_rows.hpp"

#include "postgres/postgres_schema.hpp"

namespace ttt::server {
namespace {

using postgres::Bytes;
using postgres::Value;

template <typename Id>
Value or_null(Id id) {
  return id == Id::kNone ? Value(std::nullopt) : Value(static_cast<std::int64_t>(id));
}

Value token_of(const std::optional<Player>& player) {
  return player ? Value(Bytes{bytes_of(player->token)}) : Value(std::nullopt);
}

}  // namespace

// Once it is marked as used, no node will remove it until its matches have gone.
std::string PostgresGames::digest_of(const GamePtr& game, Serial now) {
  while (game->is_upload() && database_
                                      .query("UPDATE ttt_games SET used_at = greatest(used_at, $2) "
                                             "WHERE digest = $1 RETURNING 1",
                                             {Bytes{store(game)}, now})
                                      .size() == 0) {
    stored_.clear();  // Retention had removed it.
  }
  return store(game);
}

// A copy that is damaged is written again, since the digest says what it must be.
const std::string& PostgresGames::store(const GamePtr& game) {
  return stored_.of(game, [&] {
    const std::string source = encode(game->source);
    std::string digest = sha256(source);
    database_.query(R"(
      WITH mended AS (UPDATE ttt_games SET source = $2 WHERE digest = $1 AND source <> $2)
      INSERT INTO ttt_games VALUES ($1, $2) ON CONFLICT DO NOTHING)",
                    {Bytes{digest}, Bytes{source}});
    return digest;
  });
}

GamePtr PostgresGames::with_digest(const std::string& digest, Detail detail) {
  if (GamePtr game = known_.find(digest, detail)) return game;
  const postgres::Rows rows =
      database_.query("SELECT source FROM ttt_games WHERE digest = $1", {Bytes{digest}});
  if (rows.size() == 0) throw Unreadable("its game is missing");
  return known_.add(digest, rows.bytes(0, 0));
}

MatchRow PostgresGames::row_at(const postgres::Rows& rows, int row) {
  return {rows.integer(row, 0), static_cast<MatchId>(rows.integer(row, 1)), rows.flag(row, 2),
          rows.bytes(row, 3), [this, digest = rows.bytes(row, 4)](Detail detail) {
            return with_digest(digest, detail);
          }};
}

void write_ruling(postgres::Connection& database, const Ruling& ruling, Serial now) {
  if (format_of(database) < 2) {
    throw StoreError(
        "a node of version 0.1 still holds a lease, and would not obey; upgrade every node first");
  }
  database.query(R"(
    WITH kept AS (
      INSERT INTO ttt_rulings SELECT $1::integer, $2::bigint, $3::bigint, $4::bigint WHERE $4 > $5::bigint
      ON CONFLICT (kind, first, last) DO UPDATE SET until = excluded.until
    ), dropped AS (
      DELETE FROM ttt_rulings WHERE CASE WHEN (kind, first, last) = ($1, $2, $3) THEN $4 <= $5 ELSE
        until <= $5 OR (kind <> 3 AND NOT EXISTS (
          SELECT FROM ttt_matches WHERE id = first AND (kind = 2 OR ended_at IS NULL))) END
    ), unlisted AS (UPDATE ttt_matches SET listed = false WHERE id = $2 AND $1 = 2)
    UPDATE ttt_rulings_version SET version = version + 1)",
                 {static_cast<std::int64_t>(ruling.kind), static_cast<std::int64_t>(ruling.first),
                  static_cast<std::int64_t>(ruling.last), ruling.until, now});
}

void Batch::add(const MatchRecord& record, Serial ended_at, PostgresGames& games) {
  const std::optional<std::string> queue = queue_of(record);
  matches_.add_row({record.serial, or_null(record.id),
                    Bytes{games.digest_of(record.game, ended_at)}, std::int64_t{record.is_listed},
                    record.outcome ? std::optional(ended_at) : std::nullopt, Bytes{encode(record)},
                    or_null(record.invite), token_of(record.players.x), token_of(record.players.o),
                    or_null(record.rematch_of), queue ? Value(Bytes{*queue}) : Value(std::nullopt),
                    record.is_listed ? Value(Terms(record).to_text()) : Value(std::nullopt)});
}

void Batch::add(Serial serial, std::uint32_t position, LoggedKey key) {
  keys_.add_row({serial, position, static_cast<unsigned char>(key.key), key.thinking_ms});
}

std::string Batch::statement(std::string_view rest) {
  return R"(
    WITH named AS (
      SELECT serial, id, game, listed, ended_at, record, invite, x_token, o_token, rematch_of, queue,
        $1::integer AS owner, 0 AS spectators, string_to_array(terms, ' ')::integer[] AS terms
      FROM unnest(
        $2::bigint[], $3::bigint[], $4::bytea[], $5::boolean[], $6::bigint[], $7::bytea[],
        $8::integer[], $9::bytea[], $10::bytea[], $11::bigint[], $12::bytea[], $13::text[]
      ) m (serial, id, game, listed, ended_at, record, invite, x_token, o_token, rematch_of, queue, terms)
    ), m AS (
      SELECT serial, id, game, listed, ended_at, record, invite, x_token, o_token, rematch_of, queue,
        owner FROM named
    ), k AS (
      SELECT * FROM unnest($14::bigint[], $15::integer[], $16::smallint[], $17::bigint[])
        k (serial, position, key, thinking_ms)
    ), )" +
         std::string(rest);
}

std::vector<Value> Batch::parameters(std::int64_t owner) const {
  std::vector<Value> parameters{owner};
  matches_.append_to(parameters);
  keys_.append_to(parameters);
  return parameters;
}

}  // namespace ttt::server
