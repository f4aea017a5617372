#include "postgres/postgres_store.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "postgres/postgres_lists.hpp"
#include "postgres/postgres_schema.hpp"

namespace ttt::server {
namespace {

using postgres::Bytes;
using postgres::Rows;
using postgres::Value;

constexpr Duration kReadPatience = std::chrono::seconds(5);
constexpr std::int64_t kMostAdoptedAtOnce = 2'000;

// One statement, so that a node which is cut off leaves no transaction open. It gives a row only
// if the lease holds, and one more for each match that it could not write.
// Here and below, `IS TRUE` keeps the planner from using an index for that condition.
// The gaps are for the source of the rows and for their terms, which format 1 lacks.
constexpr std::string_view kSave = R"(
  lease AS (SELECT FROM ttt_nodes WHERE id = $1 AND expires_at > clock_timestamp() FOR KEY SHARE),
  changed AS (
    UPDATE ttt_matches old
    SET ended_at = m.ended_at, record = m.record, x_token = m.x_token, o_token = m.o_token,
        queue = m.queue {1}
    FROM {0} m WHERE old.serial = m.serial AND old.id = m.id AND (old.owner = $1) IS TRUE
      AND EXISTS (SELECT FROM lease)
    RETURNING old.id
  ), created AS (
    INSERT INTO ttt_matches
    SELECT * FROM {0} WHERE id NOT IN (SELECT id FROM changed) AND EXISTS (SELECT FROM lease)
    ON CONFLICT DO NOTHING RETURNING id
  ), pressed AS (
    INSERT INTO ttt_keys SELECT * FROM k WHERE EXISTS (SELECT FROM lease)
    ON CONFLICT (serial, position)
    DO UPDATE SET key = excluded.key, thinking_ms = excluded.thinking_ms
  )
  SELECT 0 FROM lease UNION ALL
  SELECT id FROM m WHERE id NOT IN (SELECT id FROM changed UNION ALL SELECT id FROM created))";

constexpr const char* kAdopt = R"(
  WITH lease AS (
    SELECT FROM ttt_nodes WHERE id = $1 AND expires_at > clock_timestamp() FOR KEY SHARE
  ), emptied AS (
    DELETE FROM ttt_departed WHERE id IN (
      SELECT id FROM ttt_departed gone
      WHERE NOT EXISTS (SELECT FROM ttt_matches WHERE owner = gone.id AND ended_at IS NULL)
      FOR UPDATE SKIP LOCKED)
  ), adopted AS (
    UPDATE ttt_matches SET owner = $1, spectators = 0 WHERE serial = ANY (ARRAY (
      SELECT serial FROM ttt_matches
      WHERE owner = ANY (ARRAY (SELECT id FROM ttt_departed)) AND ended_at IS NULL
        AND abs(id % $3) = $2 AND EXISTS (SELECT FROM lease)
      LIMIT $4 FOR UPDATE SKIP LOCKED))
    RETURNING serial, id, record, game
  )
  SELECT serial, id, true, record, game FROM adopted ORDER BY serial)";

// It hops from each owner to the next through their index.
constexpr const char* kFindStrays = R"(
  WITH RECURSIVE owners AS (
    SELECT min(owner) AS id FROM ttt_matches WHERE ended_at IS NULL UNION ALL
    SELECT (SELECT min(owner) FROM ttt_matches WHERE ended_at IS NULL AND owner > owners.id)
    FROM owners WHERE id IS NOT NULL)
  INSERT INTO ttt_departed SELECT id FROM owners
  WHERE id IS NOT NULL AND id NOT IN (SELECT id FROM ttt_nodes UNION ALL SELECT id FROM ttt_departed)
  ON CONFLICT DO NOTHING)";

constexpr const char* kFindMisplaced = R"(
  WITH waiting AS MATERIALIZED (
    SELECT id, owner, first_value(owner) OVER (PARTITION BY queue ORDER BY serial) AS first_owner
    FROM ttt_matches WHERE queue IS NOT NULL)
  SELECT id FROM waiting WHERE owner = $1 AND first_owner <> $1)";

// A match ends after it is created, so the first condition only narrows the search.
constexpr const char* kRemove = R"(
  WITH removed AS (
    DELETE FROM ttt_matches WHERE serial = ANY (ARRAY (
      SELECT serial FROM ttt_matches WHERE serial < $1 AND ended_at < $1
      LIMIT $2 FOR UPDATE SKIP LOCKED))
    RETURNING serial
  ), keys AS (DELETE FROM ttt_keys WHERE serial = ANY (ARRAY (SELECT serial FROM removed)))
  SELECT count(*) FROM removed)";

// No match of these ended since, and all that ended before have gone.
constexpr const char* kRemoveUploads = R"(
  WITH removed AS (
    DELETE FROM ttt_games WHERE digest = ANY (ARRAY (
      SELECT digest FROM ttt_games WHERE used_at < $1
        AND digest NOT IN (SELECT DISTINCT game FROM ttt_matches WHERE ended_at IS NULL)
      LIMIT $2 FOR UPDATE SKIP LOCKED))
    RETURNING 1)
  SELECT count(*) FROM removed)";

// The columns of a MatchRow.
std::string selecting(std::string_view rest) {
  return "SELECT serial, id, ended_at IS NULL, record, game FROM ttt_matches " + std::string(rest);
}

// The Whereabouts of the first match that `rest` picks.
std::string finding(std::string_view rest) {
  return R"(SELECT id, (SELECT node.id FROM ttt_nodes node WHERE node.id = owner),
                   ended_at IS NULL, queue IS NOT NULL FROM )" +
         std::string(rest) + " LIMIT 1";
}

class PostgresStore final : public SharedStore {
 public:
  PostgresStore(postgres::Connection database, NodeId node, const Catalogue& games)
      : database_(std::move(database)),
        node_(static_cast<std::int64_t>(node)),
        games_(database_, games) {}

  bool is_spent() const override { return database_.is_closed(); }

  Index read_index() override {
    static const std::string sql =
        selecting("WHERE owner = $1 AND ended_at IS NULL ORDER BY serial");
    Index index{.last_serial =
                    database_.query("SELECT max(serial) FROM ttt_matches").integer(0, 0)};
    const Rows rows = database_.query(sql.c_str(), {node_});
    for (int row = 0; row < rows.size(); ++row)
      games_.row_at(rows, row).sort_into(index.live, index.damaged);
    return index;
  }

  std::vector<MatchId> save(std::span<const Save> saves, Serial now) override {
    static const std::array statements{
        Batch::statement(fmt::format(kSave, "m", "")),
        Batch::statement(fmt::format(kSave, "named", ", terms = m.terms"))};
    const std::string& sql = statements[format_ >= 2 ? 1 : 0];
    // A statement may write a row only once, so the last word on each is found first.
    std::map<Serial, const MatchRecord*> records;
    std::map<std::pair<Serial, std::uint32_t>, LoggedKey> keys;
    for (const Save& each : saves) {
      if (each.writes_record) records[each.record->serial] = each.record.get();
      if (each.key) keys[{each.record->serial, each.key_index}] = *each.key;
    }
    Batch batch;
    for (const auto& [serial, record] : records) batch.add(*record, now, games_);
    for (const auto& [place, key] : keys) batch.add(place.first, place.second, key);

    std::vector<MatchId> clashes = ids_in(database_.query(sql.c_str(), batch.parameters(node_)));
    if (std::erase(clashes, MatchId::kNone) == 0) database_.fail("this node's lease has ended");
    return clashes;
  }

  Loaded load(MatchId match) override {
    static const std::string sql = selecting("WHERE id = $1");
    const Rows found = database_.query(sql.c_str(), {static_cast<std::int64_t>(match)});
    if (found.size() == 0) return {};
    Loaded loaded = decode_match(games_.row_at(found, 0), [&] {
      const Rows rows = database_.query(
          "SELECT position, key, thinking_ms FROM ttt_keys WHERE serial = $1 ORDER BY position",
          {found.integer(0, 0)});
      std::vector<KeyRow> keys(rows.size());
      for (int row = 0; row < rows.size(); ++row) {
        keys[row] = {rows.integer(row, 0), rows.integer(row, 1), rows.integer(row, 2)};
      }
      return keys;
    });
    // Retention may have removed it between the two statements.
    const bool is_gone =
        !loaded.damage.empty() &&
        database_.query(sql.c_str(), {static_cast<std::int64_t>(match)}).size() == 0;
    return is_gone ? Loaded{} : loaded;
  }

  void list(PageMaker& page) override {
    if (page.query().is_for_lobby && !has_format_2()) page.do_without_ranks();
    lists_.fill(page);
  }

  std::size_t index_some(std::size_t most) override {
    return has_format_2() ? lists_.index_some(most) : 0;
  }

  void rule(const Ruling& ruling, Serial now) override { write_ruling(database_, ruling, now); }

  std::optional<Rulings> read_new_rulings() override {
    if (!has_format_2()) return std::nullopt;
    const std::int64_t version =
        database_.query("SELECT max(version) FROM ttt_rulings_version").integer(0, 0);
    if (std::exchange(rulings_version_, version) == version) return std::nullopt;
    const Rows rows = database_.query(
        "SELECT kind, first, last, until FROM ttt_rulings WHERE kind BETWEEN 1 AND 3");
    std::vector<Ruling> all(rows.size());
    for (int row = 0; row < rows.size(); ++row) {
      all[row] = {static_cast<Ruling::Kind>(rows.integer(row, 0)),
                  static_cast<std::uint64_t>(rows.integer(row, 1)),
                  static_cast<std::uint64_t>(rows.integer(row, 2)), rows.integer(row, 3)};
    }
    return Rulings(std::move(all));
  }

  std::size_t remove_ended_before(Serial time, std::size_t most) override {
    const auto remove = [&](const char* sql, std::size_t limit) -> std::size_t {
      return database_.query(sql, {time, static_cast<std::int64_t>(limit)}).integer(0, 0);
    };
    const std::size_t matches = remove(kRemove, most);
    return matches +
           (matches < most && has_format_2() ? remove(kRemoveUploads, most - matches) : 0);
  }

  std::optional<Whereabouts> find(MatchId match) override {
    static const std::string sql = finding(R"((
        SELECT * FROM ttt_matches WHERE id = $1 UNION ALL
        SELECT * FROM ttt_matches WHERE rematch_of = $1 AND (ended_at IS NULL) IS TRUE
      ) found ORDER BY serial DESC)");
    return whereabouts(sql, static_cast<std::int64_t>(match));
  }

  std::optional<Whereabouts> find(Invite invite) override {
    static const std::string sql = finding("ttt_matches WHERE invite = $1 AND ended_at IS NULL");
    return whereabouts(sql, static_cast<std::int64_t>(invite));
  }

  std::optional<Whereabouts> find(const TokenDigest& token) override {
    static const std::string sql = finding(R"((
        SELECT * FROM ttt_matches WHERE x_token = $1 UNION ALL
        SELECT * FROM ttt_matches WHERE o_token = $1
      ) found ORDER BY ended_at IS NOT NULL, queue IS NOT NULL, serial DESC)");
    return whereabouts(sql, Bytes{bytes_of(token)});
  }

  std::optional<Whereabouts> find_queued(const std::string& queue) override {
    static const std::string sql = finding("ttt_matches WHERE queue = $1 ORDER BY queue, serial");
    return whereabouts(sql, Bytes{queue});
  }

  Swept sweep(const Sweep& sweep) override try {
    if (!sweep.crowds.empty()) lists_.note(sweep.crowds, node_, has_format_2());
    if (sweep.looks_for_strays) database_.query(kFindStrays);
    const Rows adopted =
        database_.query(kAdopt, {node_, sweep.share, sweep.share_count, kMostAdoptedAtOnce});
    Swept swept{.misplaced = ids_in(database_.query(kFindMisplaced, {node_})),
                .has_more = adopted.size() == kMostAdoptedAtOnce,
                .has_format_2 = has_format_2()};
    for (int row = 0; row < adopted.size(); ++row)
      games_.row_at(adopted, row).sort_into(swept.adopted, swept.damaged);
    return swept;
  } catch (const StoreError& error) {
    database_.fail(error.what());  // It may own matches that it does not know, so it must leave.
  }

 private:
  std::optional<Whereabouts> whereabouts(const std::string& sql, const Value& key) {
    const Rows rows = database_.query(sql.c_str(), {key});
    if (rows.size() == 0) return std::nullopt;
    return Whereabouts{static_cast<MatchId>(rows.integer(0, 0)),
                       static_cast<NodeId>(rows.integer(0, 1)), rows.flag(0, 2), rows.flag(0, 3)};
  }

  bool has_format_2() {
    if (format_ < 2) format_ = format_of(database_);
    return format_ >= 2;
  }

  static std::vector<MatchId> ids_in(const Rows& rows) {
    std::vector<MatchId> ids(rows.size());
    for (int row = 0; row < rows.size(); ++row) {
      ids[row] = static_cast<MatchId>(rows.integer(row, 0));
    }
    return ids;
  }

  postgres::Connection database_;
  std::int64_t node_;
  PostgresGames games_;
  PostgresLists lists_{database_, games_};
  std::size_t format_ = 0;
  std::optional<std::int64_t> rulings_version_;
};

}  // namespace

std::unique_ptr<SharedStore> open_postgres_store(Lease& lease, const Catalogue& games) {
  return std::make_unique<PostgresStore>(lease.take_writer(), lease.term().node, games);
}

std::unique_ptr<SharedStore> open_postgres_reader(const postgres::Url& url,
                                                  const Catalogue& games) {
  postgres::Connection database(url, 2 * kReadPatience);
  // The database gives up first, so that abandoned reads do not pile up there.
  database.execute(fmt::format("SET statement_timeout = {}", kReadPatience.count()));
  return std::make_unique<PostgresStore>(std::move(database), NodeId::kNone, games);
}

}  // namespace ttt::server
