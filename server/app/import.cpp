#include "app/import.hpp"

#include "postgres/postgres_rows.hpp"
#include "postgres/postgres_schema.hpp"
#include "sqlite/sqlite_store.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kRowsABatch = 10'000;

// Gives how many it copied, and how many are there now, counting those of an earlier import.
constexpr std::string_view kCopy = R"(
  copied AS (INSERT INTO ttt_matches SELECT * FROM m ON CONFLICT DO NOTHING RETURNING serial),
  pressed AS (INSERT INTO ttt_keys SELECT * FROM k WHERE serial IN (SELECT serial FROM copied))
  SELECT count(*), count(*) + (SELECT count(*) FROM m JOIN ttt_matches USING (id, serial))
  FROM copied)";

}  // namespace

Imported import_sqlite(const std::filesystem::path& file, const postgres::Url& url) {
  static const std::string sql = Batch::statement(kCopy);
  migrate(url);
  postgres::Connection database(url, std::chrono::hours(1));
  PostgresGames games(database, {});
  const bool has_format_2 = format_of(database) >= 2;
  database.execute("BEGIN; RESET enable_hashjoin");
  // The matches arrive as those of a node that has just left.
  const std::int64_t owner =
      database.query("INSERT INTO ttt_departed VALUES (nextval('ttt_node_ids')) RETURNING id")
          .integer(0, 0);

  Imported imported;
  Batch batch;
  std::size_t matches = 0;
  std::size_t rows = 0;
  const auto flush = [&] {
    const postgres::Rows counts =
        database.query(sql.c_str(), std::exchange(batch, {}).parameters(owner));
    if (static_cast<std::size_t>(counts.integer(0, 1)) != matches) {
      throw StoreError(
          "one of its matches has the ID, time or invite of another in the database; import it "
          "into an empty one");
    }
    imported.copied += counts.integer(0, 0);
    imported.already_there += matches - counts.integer(0, 0);
    matches = rows = 0;
  };
  const Rulings rulings =
      for_each_sqlite_match(file, [&](const Loaded& match, MatchId id, Serial ended_at) {
        if (!match.record) return imported.left_behind.push_back({id, match.damage});
        if (match.record->needs_format_2() && !has_format_2) {
          throw StoreError(
              "a node of version 0.1 still holds a lease, and would misread these matches; upgrade "
              "every node first");
        }
        batch.add(*match.record, ended_at, games);
        for (std::uint32_t at = 0; at < match.keys.size(); ++at) {
          batch.add(match.record->serial, at, match.keys[at]);
        }
        ++matches;
        rows += 1 + match.keys.size();
        if (rows >= kRowsABatch) flush();
      });
  flush();
  for (const Ruling& ruling : rulings.all()) write_ruling(database, ruling, 0);
  database.execute("COMMIT");
  return imported;
}

}  // namespace ttt::server
