#include "postgres/postgres_rows.hpp"

namespace ttt::server {
namespace {

using postgres::Bytes;
using postgres::Plan;
using postgres::Value;

template <typename Name>
Value or_null(Name id) {
  return id == Name::kNone ? Value(std::nullopt) : Value(static_cast<std::int64_t>(id));
}

Value token_of(const std::optional<Player>& player) {
  return player ? Value(Bytes{bytes_of(player->token)}) : Value(std::nullopt);
}

}  // namespace

// Once it is marked as used, no node will remove it until its matches have gone.
std::string PostgresGames::digest_of(const GamePtr& game, Serial now) {
  while (game->is_upload() && database_
                                      .query(Plan::kByIndex,
                                             "UPDATE ttt_games SET used_at = greatest(used_at, $2) "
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
    database_.query(Plan::kByIndex, R"(
      WITH mended AS (UPDATE ttt_games SET source = $2 WHERE digest = $1 AND source <> $2)
      INSERT INTO ttt_games VALUES ($1, $2) ON CONFLICT DO NOTHING)",
                    {Bytes{digest}, Bytes{source}});
    return digest;
  });
}

GamePtr PostgresGames::with_digest(const std::string& digest, Detail detail) {
  if (GamePtr game = known_.find(digest, detail)) return game;
  const postgres::Rows rows = database_.query(
      Plan::kByIndex, "SELECT source FROM ttt_games WHERE digest = $1", {Bytes{digest}});
  if (rows.size() == 0) throw Unreadable("its game is missing");
  return known_.add(digest, rows.bytes(0, 0));
}

MatchRow PostgresGames::row_at(const postgres::Rows& rows, int row) {
  return {rows.integer(row, 0), static_cast<MatchId>(rows.integer(row, 1)), rows.flag(row, 2),
          rows.bytes(row, 3), [this, digest = rows.bytes(row, 4)](Detail detail) {
            return with_digest(digest, detail);
          }};
}

void Batch::add(const MatchRecord& record, Serial ended_at, PostgresGames& games) {
  const std::optional<std::string> queue = queue_of(record);
  matches_.add_row({record.serial, or_null(record.id),
                    Bytes{games.digest_of(record.game, ended_at)}, std::int64_t{record.is_listed},
                    record.outcome ? std::optional(ended_at) : std::nullopt, Bytes{encode(record)},
                    or_null(record.invite), token_of(record.players.x), token_of(record.players.o),
                    or_null(record.rematch_of), queue ? Value(Bytes{*queue}) : Value(std::nullopt),
                    record.is_listed ? Value(SearchTerms(record).to_text()) : Value(std::nullopt)});
}

void Batch::add(Serial serial, std::uint32_t position, LoggedKey key) {
  keys_.add_row({serial, position, static_cast<unsigned char>(key.key), key.thinking_ms});
}

void Batch::add(const Item& item, MatchId saved_with) {
  items_.add_row({item.kind, Bytes{item.key},
                  item.value ? Value(Bytes{*item.value}) : Value(std::nullopt),
                  static_cast<std::int64_t>(item.scope), to_column(item.parent),
                  time_to_column(item.expires_at), time_to_column(item.ended_at),
                  static_cast<std::int64_t>(saved_with)});
}

std::string Batch::statement(std::string_view rest, Items items) {
  constexpr std::string_view kMatchesAndKeys = R"(
    WITH m AS MATERIALIZED (
      SELECT serial, id, game, listed, ended_at, record, invite, x_token, o_token, rematch_of, queue,
        $1::integer AS owner, string_to_array(terms, ' ')::integer[] AS terms,
        (SELECT old.id FROM ttt_matches old WHERE old.serial = m.serial) AS stored_id
      FROM unnest(
        $2::bigint[], $3::bigint[], $4::bytea[], $5::boolean[], $6::bigint[], $7::bytea[],
        $8::integer[], $9::bytea[], $10::bytea[], $11::bigint[], $12::bytea[], $13::text[]
      ) m (serial, id, game, listed, ended_at, record, invite, x_token, o_token, rematch_of, queue, terms)
    ), k AS (
      SELECT * FROM unnest($14::bigint[], $15::integer[], $16::smallint[], $17::bigint[])
        k (serial, position, key, thinking_ms)
    ), )";
  constexpr std::string_view kItems = R"(i AS (
      SELECT *, CASE WHEN scope = 2 THEN $1::integer END AS owner FROM unnest(
        $18::text[], $19::bytea[], $20::bytea[], $21::smallint[], $22::bigint[], $23::bigint[],
        $24::bigint[], $25::bigint[]
      ) WITH ORDINALITY i (kind, key, value, scope, parent, expires_at, ended_at, saved_with, place)
    ), )";
  return std::string(kMatchesAndKeys).append(items == Items::kSome ? kItems : "").append(rest);
}

std::vector<Value> Batch::parameters(std::int64_t owner, Items items) const {
  std::vector<Value> parameters{owner};
  matches_.append_to(parameters);
  keys_.append_to(parameters);
  if (items == Items::kSome) items_.append_to(parameters);
  return parameters;
}

}  // namespace ttt::server
