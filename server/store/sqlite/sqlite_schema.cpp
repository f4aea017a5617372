#include "sqlite/sqlite_schema.hpp"

#include <array>

namespace ttt::server {
namespace {

constexpr const char* kSqliteFormat1 = R"(
  CREATE TABLE games (
    id      INTEGER PRIMARY KEY,
    digest  BLOB NOT NULL UNIQUE,  -- the SHA-256 of the source
    source  BLOB NOT NULL          -- a ttt.stored.Game
  ) STRICT;

  CREATE TABLE matches (
    serial   INTEGER PRIMARY KEY,  -- when it was created, in microseconds since 1970
    id       INTEGER NOT NULL UNIQUE,
    game     INTEGER NOT NULL REFERENCES games,
    listed   INTEGER NOT NULL,
    ended_at INTEGER,              -- null while it is live
    record   BLOB NOT NULL         -- a ttt.stored.Match
  ) STRICT;
  CREATE INDEX live_matches ON matches (serial) WHERE ended_at IS NULL;
  CREATE INDEX finished_matches ON matches (serial) WHERE ended_at IS NOT NULL AND listed;

  CREATE TABLE keys (
    serial      INTEGER NOT NULL REFERENCES matches,
    position    INTEGER NOT NULL,
    key         INTEGER NOT NULL,
    thinking_ms INTEGER NOT NULL,
    PRIMARY KEY (serial, position)
  ) STRICT, WITHOUT ROWID;

  -- Written to find out whether a failed disk has recovered.
  CREATE TABLE probe (id INTEGER PRIMARY KEY, written_at INTEGER NOT NULL) STRICT;
)";

constexpr const char* kSqliteFormat2 = R"(
  -- What the operator has decided.
  CREATE TABLE rulings (
    kind  INTEGER NOT NULL,  -- 1 ends a match, 2 hides one, 3 bans a range of networks
    first INTEGER NOT NULL,
    last  INTEGER NOT NULL,
    until INTEGER NOT NULL,  -- in microseconds since 1970
    PRIMARY KEY (kind, first, last)
  ) STRICT, WITHOUT ROWID;

  -- Public matches, in the order that they ended.
  CREATE TABLE endings (place INTEGER PRIMARY KEY, serial INTEGER NOT NULL UNIQUE) STRICT;
  INSERT INTO endings (serial)
    SELECT serial FROM matches WHERE ended_at IS NOT NULL AND listed ORDER BY ended_at, serial;
  -- The terms of each of those, by its place. They are added in that order, a little later.
  CREATE VIRTUAL TABLE search USING fts5 (terms, tokenize = ascii, detail = none, columnsize = 0);

  -- The games that were uploaded, and when a match of each was last written.
  CREATE TABLE uploads (game INTEGER PRIMARY KEY REFERENCES games, used_at INTEGER NOT NULL) STRICT;
  CREATE INDEX unused_uploads ON uploads (used_at);
)";

// The rulings of format 2, as the rows of items that replace them.
constexpr std::string_view kRulingsAsItems = R"(
  SELECT NULL, CASE kind WHEN 1 THEN 'End' WHEN 2 THEN 'Hide' ELSE 'Ban' END,
         CAST(printf(iif(kind = 3, '%016x%016x', '%016x'), first, last) AS BLOB), x'', 1,
         iif(kind = 3, NULL, first), nullif(until, 9223372036854775807), NULL
  FROM rulings WHERE kind BETWEEN 1 AND 3)";

constexpr std::string_view kCreateItems = R"(
  -- Everything but matches. model/item.hpp explains the columns.
  CREATE TABLE items (
    version    INTEGER PRIMARY KEY,  -- higher for an item that was written later
    kind       TEXT NOT NULL,        -- the name of a message in ttt.items
    key        BLOB NOT NULL,
    value      BLOB NOT NULL,
    scope      INTEGER NOT NULL,
    parent     INTEGER,
    expires_at INTEGER,
    ended_at   INTEGER,
    UNIQUE (kind, key)
  ) STRICT;
  CREATE INDEX items_by_parent ON items (parent, kind) WHERE parent IS NOT NULL;
  CREATE INDEX items_by_scope ON items (scope) WHERE scope <> 0;
  CREATE INDEX expiring_items ON items (expires_at) WHERE expires_at IS NOT NULL;
  CREATE INDEX ended_items ON items (ended_at) WHERE ended_at IS NOT NULL;

  -- Terms no longer have accents. The server fills this again, a little at a time.
  DROP TABLE search;
  CREATE VIRTUAL TABLE search USING fts5 (terms, tokenize = ascii, detail = none, columnsize = 0);
)";

}  // namespace

std::span<const char* const> sqlite_migrations() {
  static const std::string format_3 = std::string(kCreateItems) + "INSERT INTO items" +
                                      std::string(kRulingsAsItems) + "; DROP TABLE rulings";
  static const std::array all{kSqliteFormat1, kSqliteFormat2, format_3.c_str()};
  return all;
}

std::string sqlite_view_of_items(std::size_t format) {
  if (format >= 3) return "";
  return "PRAGMA temp_store = MEMORY; CREATE TEMP VIEW items (version, kind, key, value, scope, "
         "parent, expires_at, ended_at) AS " +
         std::string(format == 2 ? kRulingsAsItems : "SELECT 0, 0, 0, 0, 0, 0, 0, 0 WHERE false");
}

}  // namespace ttt::server
