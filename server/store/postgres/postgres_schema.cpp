#include "postgres/postgres_schema.hpp"

#include <array>

#include <fmt/format.h>

#include "store/store.hpp"

namespace ttt::server {
namespace {

constexpr std::array kPostgresMigrations{R"(
  -- One row. Nodes prove to one another that they could read the secret.
  CREATE TABLE ttt_cluster (format integer NOT NULL, secret text NOT NULL);
  INSERT INTO ttt_cluster VALUES (0, gen_random_uuid()::text || gen_random_uuid()::text);

  -- The leases. An ID is never used twice, so it is also the epoch of every match that it owns.
  CREATE SEQUENCE ttt_node_ids AS integer;
  CREATE TABLE ttt_nodes (
    id         integer PRIMARY KEY,
    address    text NOT NULL,
    expires_at timestamptz NOT NULL
  );
  -- Nodes whose lease has ended, until their live matches have been taken over.
  CREATE TABLE ttt_departed (id integer PRIMARY KEY);

  CREATE TABLE ttt_games (
    digest bytea PRIMARY KEY,  -- the SHA-256 of the source
    source bytea NOT NULL      -- a ttt.stored.Game
  );

  CREATE TABLE ttt_matches (
    serial     bigint PRIMARY KEY,  -- when it was created, in microseconds since 1970
    id         bigint NOT NULL UNIQUE,
    game       bytea NOT NULL,
    listed     boolean NOT NULL,
    ended_at   bigint,              -- null while it is live
    record     bytea NOT NULL,      -- a ttt.stored.Match
    -- Copied from the record, to find the match by.
    invite     integer,
    x_token    bytea,
    o_token    bytea,
    rematch_of bigint,
    queue      bytea,               -- while it waits to be paired
    owner      integer NOT NULL,
    spectators integer NOT NULL DEFAULT 0
  );
  CREATE INDEX ttt_live ON ttt_matches (serial) WHERE ended_at IS NULL AND listed;
  CREATE INDEX ttt_finished ON ttt_matches (serial) WHERE ended_at IS NOT NULL AND listed;
  CREATE INDEX ttt_owned ON ttt_matches (owner) WHERE ended_at IS NULL;
  CREATE UNIQUE INDEX ttt_invites ON ttt_matches (invite)
    WHERE ended_at IS NULL AND invite IS NOT NULL;
  CREATE INDEX ttt_x_tokens ON ttt_matches (x_token) WHERE x_token IS NOT NULL;
  CREATE INDEX ttt_o_tokens ON ttt_matches (o_token) WHERE o_token IS NOT NULL;
  CREATE INDEX ttt_rematches ON ttt_matches (rematch_of) WHERE rematch_of IS NOT NULL;
  CREATE INDEX ttt_queues ON ttt_matches (queue, serial) WHERE queue IS NOT NULL;

  CREATE TABLE ttt_keys (
    serial      bigint NOT NULL,
    position    integer NOT NULL,
    key         smallint NOT NULL,
    thinking_ms bigint NOT NULL,
    PRIMARY KEY (serial, position)
  );
)",
                                         R"(
  -- What the operator has decided.
  CREATE TABLE ttt_rulings (
    kind  integer NOT NULL,  -- 1 ends a match, 2 hides one, 3 bans a range of networks
    first bigint NOT NULL,
    last  bigint NOT NULL,
    until bigint NOT NULL,   -- in microseconds since 1970
    PRIMARY KEY (kind, first, last)
  );
  -- One row, which every change to those raises.
  CREATE TABLE ttt_rulings_version (version bigint NOT NULL);
  INSERT INTO ttt_rulings_version VALUES (1);

  -- Only of an upload: when a match of it was last written.
  ALTER TABLE ttt_games ADD used_at bigint;
  CREATE INDEX ttt_uploads ON ttt_games (used_at) WHERE used_at IS NOT NULL;

  -- For searches. A public match with none has yet to be given them.
  ALTER TABLE ttt_matches ADD terms integer[];
  CREATE INDEX ttt_without_terms ON ttt_matches (serial) WHERE terms IS NULL AND listed;
  CREATE INDEX ttt_terms ON ttt_matches USING gin (terms) WITH (gin_pending_list_limit = 256)
    WHERE ended_at IS NOT NULL AND listed;
  -- The lobby's order.
  CREATE INDEX ttt_ended ON ttt_matches (ended_at, serial) WHERE ended_at IS NOT NULL AND listed;
  CREATE INDEX ttt_ranked ON ttt_matches (
    (CASE WHEN x_token IS NOT NULL AND o_token IS NOT NULL THEN 3 WHEN queue IS NOT NULL THEN 2
     ELSE 1 END), serial) WHERE ended_at IS NULL AND listed;
)"};

// Gives whether one holds a lease: it has only the shared kind of lock.
constexpr const char* kFindVersion01 = R"(
  SELECT EXISTS (
    SELECT FROM ttt_nodes WHERE expires_at > clock_timestamp()
      AND pg_try_advisory_xact_lock_shared('ttt_nodes'::regclass::integer, id)
      AND NOT pg_try_advisory_xact_lock_shared($1, id)))";

}  // namespace

std::size_t format_of(postgres::Connection& database) {
  const bool is_ours =
      database
          .query(
              "SELECT EXISTS (SELECT FROM pg_tables WHERE tablename = 'ttt_cluster' "
              "AND schemaname = ANY (current_schemas(false)))")
          .flag(0, 0);
  if (!is_ours) return 0;
  const postgres::Rows rows = database.query("SELECT format FROM ttt_cluster");
  if (rows.size() != 1) throw StoreError("its table ttt_cluster is damaged");
  return rows.integer(0, 0);
}

std::span<const char* const> postgres_migrations() {
  return kPostgresMigrations;
}

void migrate(postgres::Connection& database, std::span<const char* const> migrations) {
  const auto is_to_be_left = [&](std::size_t format) {
    check_format(format, migrations.size());
    return format == migrations.size() ||
           (format == 1 && database.query(kFindVersion01, {kSharedLockSpace}).flag(0, 0));
  };
  if (is_to_be_left(format_of(database))) return;
  // A node that dies halfway must not keep its locks.
  database.execute(
      fmt::format("BEGIN; SET LOCAL idle_in_transaction_session_timeout = '5s'; SELECT "
                  "pg_advisory_xact_lock({}, 0)",
                  kSharedLockSpace));
  const std::size_t format = format_of(database);
  // One that joins from now on will see the new format, and leave.
  if (format == 1) database.execute("LOCK ttt_nodes IN SHARE ROW EXCLUSIVE MODE");
  if (is_to_be_left(format)) return database.execute("ROLLBACK");
  for (const char* step : migrations.subspan(format)) database.execute(step);
  database.execute(fmt::format("UPDATE ttt_cluster SET format = {}; COMMIT", migrations.size()));
}

void migrate(const postgres::Url& url, std::span<const char* const> migrations) {
  postgres::Connection database(url, std::chrono::hours(1));
  migrate(database, migrations);
}

}  // namespace ttt::server
