#include "postgres/postgres_rows.hpp"

#include "store/store.hpp"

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

const std::string& PostgresGames::digest_of(const GamePtr& game) {
  if (const auto known = stored_.find(game); known != stored_.end()) return known->second;
  const std::string source = encode(game->source);
  const std::string digest = sha256(source);
  database_.query("INSERT INTO ttt_games VALUES ($1, $2) ON CONFLICT DO NOTHING",
                  {Bytes{digest}, Bytes{source}});
  return stored_[game] = digest;
}

GamePtr PostgresGames::with_digest(const std::string& digest) {
  if (GamePtr game = known_.find(digest)) return game;
  const postgres::Rows rows =
      database_.query("SELECT source FROM ttt_games WHERE digest = $1", {Bytes{digest}});
  if (rows.size() == 0) throw Unreadable("a stored game is missing");
  return known_.add(digest, rows.bytes(0, 0));
}

void Batch::add(const MatchRecord& record, Serial ended_at, PostgresGames& games) {
  const std::optional<std::string> queue = queue_of(record);
  matches_.add_row({record.serial, or_null(record.id), Bytes{games.digest_of(record.game)},
                    std::int64_t{record.is_listed},
                    record.outcome ? std::optional(ended_at) : std::nullopt, Bytes{encode(record)},
                    or_null(record.invite), token_of(record.players.x), token_of(record.players.o),
                    or_null(record.rematch_of),
                    queue ? Value(Bytes{*queue}) : Value(std::nullopt)});
}

void Batch::add(Serial serial, std::uint32_t position, LoggedKey key) {
  keys_.add_row({serial, position, static_cast<unsigned char>(key.key), key.thinking_ms});
}

std::string Batch::statement(std::string_view rest) {
  return R"(
    WITH m AS (
      SELECT *, $1::integer AS owner FROM unnest(
        $2::bigint[], $3::bigint[], $4::bytea[], $5::boolean[], $6::bigint[], $7::bytea[],
        $8::integer[], $9::bytea[], $10::bytea[], $11::bigint[], $12::bytea[]
      ) m (serial, id, game, listed, ended_at, record, invite, x_token, o_token, rematch_of, queue)
    ), k AS (
      SELECT * FROM unnest($13::bigint[], $14::integer[], $15::smallint[], $16::bigint[])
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
