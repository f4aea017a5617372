#include "postgres/postgres_store.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "postgres/migrate.hpp"
#include "postgres/postgres_items.hpp"
#include "postgres/postgres_lists.hpp"

namespace ttt::server {
namespace {

using postgres::Bytes;
using postgres::Plan;
using postgres::Rows;
using postgres::Value;

constexpr Duration kReadPatience = std::chrono::seconds(5);
constexpr std::int64_t kMostAdoptedAtOnce = 2'000;

// One statement, so that a node which is cut off leaves no transaction open. It gives a row only if
// the lease holds, and one more for each match that it left out. A match that exists is changed by
// an INSERT too, because that always finds its row by the key, where an UPDATE would need a join.
constexpr std::string_view kSave = R"(
  lease AS (SELECT FROM ttt_nodes WHERE id = $1 AND expires_at > clock_timestamp() FOR KEY SHARE),
  changed AS (
    INSERT INTO ttt_matches AS old ({0}) SELECT {0} FROM m WHERE stored_id = id AND EXISTS (SELECT FROM lease)
    ON CONFLICT (serial) DO UPDATE
    SET ended_at = excluded.ended_at, record = excluded.record, x_token = excluded.x_token,
        o_token = excluded.o_token, queue = excluded.queue, terms = excluded.terms,
        listed = old.listed AND excluded.listed
    WHERE old.owner = $1 AND old.ended_at IS NULL RETURNING id
  ), created AS (
    INSERT INTO ttt_matches ({0}) SELECT {0} FROM m WHERE stored_id IS NULL AND EXISTS (SELECT FROM lease)
    ON CONFLICT DO NOTHING RETURNING id
  ), left_out AS (
    SELECT id FROM m WHERE id NOT IN (SELECT id FROM changed UNION ALL SELECT id FROM created)
  ), pressed AS (
    INSERT INTO ttt_keys SELECT * FROM k WHERE EXISTS (SELECT FROM lease)
    ON CONFLICT (serial, position)
    DO UPDATE SET key = excluded.key, thinking_ms = excluded.thinking_ms
  ) {1}
  SELECT 0 FROM lease UNION ALL SELECT id FROM left_out)";

constexpr std::string_view kMatchColumns =
    "serial, id, game, listed, ended_at, record, invite, x_token, o_token, rematch_of, queue, "
    "owner, terms";

constexpr std::string_view kSaveItems = R"(, wanted AS (
    SELECT * FROM i WHERE saved_with NOT IN (SELECT id FROM left_out) AND EXISTS (SELECT FROM lease)
  ), written AS (
    INSERT INTO ttt_items (kind, key, value, scope, parent, expires_at, ended_at, owner)
    SELECT kind, key, value, scope, parent, expires_at, ended_at, owner FROM wanted
    WHERE value IS NOT NULL ORDER BY place
    ON CONFLICT (kind, key) DO UPDATE
    SET value = excluded.value, scope = excluded.scope, parent = excluded.parent, owner = excluded.owner,
        expires_at = excluded.expires_at, ended_at = excluded.ended_at, version = excluded.version
  ), removed AS (
    DELETE FROM ttt_items WHERE ctid = ANY (ARRAY (
      SELECT (SELECT ctid FROM ttt_items old WHERE old.kind = wanted.kind AND old.key = wanted.key)
      FROM wanted WHERE value IS NULL))
  ))";

// A node is forgotten once it owns nothing that is live.
constexpr const char* kAdopt = R"(
  WITH lease AS (
    SELECT FROM ttt_nodes WHERE id = $1 AND expires_at > clock_timestamp() FOR KEY SHARE
  ), emptied AS (
    DELETE FROM ttt_departed WHERE id IN (
      SELECT id FROM ttt_departed gone
      WHERE (SELECT true FROM ttt_matches WHERE owner = gone.id AND ended_at IS NULL LIMIT 1) IS NULL
        AND (SELECT true FROM ttt_items WHERE owner = gone.id LIMIT 1) IS NULL
      FOR UPDATE SKIP LOCKED)
  ), adopted AS (
    UPDATE ttt_matches SET owner = $1, watching = 0, abandoned = x_token IS NULL OR o_token IS NULL
    WHERE serial = ANY (ARRAY (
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
  INSERT INTO ttt_departed SELECT id FROM (SELECT id FROM owners UNION SELECT owner FROM ttt_items WHERE owner IS NOT NULL) found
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
    RETURNING serial, id
  ), keys AS (DELETE FROM ttt_keys WHERE serial = ANY (ARRAY (SELECT serial FROM removed))
  ), items AS (DELETE FROM ttt_items WHERE parent = ANY (ARRAY (SELECT id FROM removed)))
  SELECT count(*) FROM removed)";

// These uploads have no live match, and their finished matches have gone.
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

// The Location of the first match that `rest` picks.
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

  void check() override { database_.check_open(); }
  Format format() override { return static_cast<Format>(format_of(database_)); }

  Index read_index() override {
    static const std::string sql =
        selecting("WHERE owner = $1 AND ended_at IS NULL ORDER BY serial");
    Index index{
        .last_serial =
            database_.query(Plan::kByIndex, "SELECT max(serial) FROM ttt_matches").integer(0, 0)};
    const Rows rows = database_.query(Plan::kByIndex, sql.c_str(), {node_});
    for (int row = 0; row < rows.size(); ++row)
      games_.row_at(rows, row).sort_into(index.live, index.damaged);
    return index;
  }

  std::vector<MatchId> save(std::span<const Save> saves, Serial now) override {
    using enum Batch::Items;
    static const std::string without_items =
        Batch::statement(fmt::format(kSave, kMatchColumns, ""), kNone);
    static const std::string with_items =
        Batch::statement(fmt::format(kSave, kMatchColumns, kSaveItems), kSome);
    const bool has_items =
        std::ranges::any_of(saves, [](const Save& each) { return !each.items.empty(); });
    std::vector<MatchId> left_out =
        ids_in(database_.query(Plan::kByIndex, (has_items ? with_items : without_items).c_str(),
                               batch_of(saves, now).parameters(node_, has_items ? kSome : kNone)));
    if (std::erase(left_out, MatchId::kNone) == 0) database_.fail("this node's lease has ended");
    return left_out;
  }

  Loaded load(MatchId match) override {
    static const std::string sql = selecting("WHERE id = $1");
    const Rows found =
        database_.query(Plan::kByIndex, sql.c_str(), {static_cast<std::int64_t>(match)});
    if (found.size() == 0) return {};
    Loaded loaded = decode_match(games_.row_at(found, 0), [&] {
      const Rows rows = database_.query(
          Plan::kByIndex,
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
        database_.query(Plan::kByIndex, sql.c_str(), {static_cast<std::int64_t>(match)}).size() ==
            0;
    return is_gone ? Loaded{} : loaded;
  }

  std::vector<Item> read_items(const ItemQuery& query) override { return items_.read(query); }
  void list(PageMaker& page) override { lists_.fill(page); }
  std::size_t index_some(std::size_t most) override { return lists_.index_some(most); }

  std::size_t remove_expired_items(Serial now, std::size_t most) override {
    return items_.remove_expired(now, most);
  }

  std::size_t remove_ended_before(Serial time, std::size_t most) override {
    const auto remove = [&](const char* sql, std::size_t limit) -> std::size_t {
      return database_.query(Plan::kByIndex, sql, {time, static_cast<std::int64_t>(limit)})
          .integer(0, 0);
    };
    const std::size_t matches = remove(kRemove, most);
    if (matches == most) return matches;
    const std::size_t uploads = remove(kRemoveUploads, most - matches);
    return matches + uploads + items_.remove_ended_before(time, most - matches - uploads);
  }

  std::optional<Location> find(Id id) override {
    constexpr const char* kOfActor = R"(
      SELECT parent, (SELECT node.id FROM ttt_nodes node WHERE node.id = owner), owner IS NOT NULL, false
      FROM ttt_items WHERE kind = $1 AND key = $2)";
    if (is_actor(id)) return location(kOfActor, {kind_name<items::Actor>(), Bytes{key_of(id)}});
    // `IS TRUE` keeps the planner from using an index for that condition.
    static const std::string sql = finding(R"((
        SELECT * FROM ttt_matches WHERE id = $1 UNION ALL
        SELECT * FROM ttt_matches WHERE rematch_of = $1 AND (ended_at IS NULL) IS TRUE
      ) found ORDER BY serial DESC)");
    return location(sql.c_str(), {static_cast<std::int64_t>(id)});
  }

  std::optional<Location> find(Invite invite) override {
    static const std::string sql = finding("ttt_matches WHERE invite = $1 AND ended_at IS NULL");
    return location(sql.c_str(), {static_cast<std::int64_t>(invite)});
  }

  std::optional<Location> find(const TokenDigest& token) override {
    static const std::string sql = finding(R"((
        SELECT * FROM ttt_matches WHERE x_token = $1 UNION ALL
        SELECT * FROM ttt_matches WHERE o_token = $1
      ) found ORDER BY ended_at IS NOT NULL, queue IS NOT NULL, serial DESC)");
    return location(sql.c_str(), {Bytes{bytes_of(token)}});
  }

  std::optional<Location> find_queued(const std::string& queue) override {
    static const std::string sql = finding("ttt_matches WHERE queue = $1 ORDER BY queue, serial");
    return location(sql.c_str(), {Bytes{queue}});
  }

  Swept sweep(const Sweep& sweep) override try {
    if (!sweep.attendance.empty()) lists_.note(sweep.attendance, node_);
    if (sweep.looks_for_strays) database_.query(Plan::kByIndex, kFindStrays);
    const Rows adopted = database_.query(
        Plan::kByIndex, kAdopt, {node_, sweep.share, sweep.share_count, kMostAdoptedAtOnce});
    Swept swept{.misplaced = ids_in(database_.query(Plan::kByIndex, kFindMisplaced, {node_})),
                .has_more = adopted.size() == kMostAdoptedAtOnce};
    items_.sweep(sweep, swept);
    for (int row = 0; row < adopted.size(); ++row)
      games_.row_at(adopted, row).sort_into(swept.adopted, swept.damaged);
    return swept;
  } catch (const StoreError& error) {
    database_.fail(error.what());  // It may own matches that it does not know, so it must leave.
  }

 private:
  // A statement may write a row only once, so only the last write of each is kept.
  Batch batch_of(std::span<const Save> saves, Serial now) {
    std::map<Serial, const MatchRecord*> records;
    std::map<std::pair<Serial, std::uint32_t>, LoggedKey> keys;
    std::map<std::pair<std::string_view, std::string_view>, const Item*> items;
    for (const Save& each : saves) {
      if (each.record && each.writes_record) records[each.record->serial] = each.record.get();
      if (each.key) keys[{each.record->serial, each.key_index}] = *each.key;
      for (const Item& item : each.items) items[{item.kind, item.key}] = &item;
    }
    Batch batch;
    for (const auto& [serial, record] : records) batch.add(*record, now, games_);
    for (const auto& [place, key] : keys) batch.add(place.first, place.second, key);
    for (const Save& each : saves) {
      for (const Item& item : each.items) {
        if (items[{item.kind, item.key}] == &item)
          batch.add(item, each.record ? each.record->id : MatchId::kNone);
      }
    }
    return batch;
  }

  std::optional<Location> location(const char* sql, const std::vector<Value>& key) {
    const Rows rows = database_.query(Plan::kByIndex, sql, key);
    if (rows.size() == 0) return std::nullopt;
    return Location{static_cast<MatchId>(rows.integer(0, 0)),
                    static_cast<NodeId>(rows.integer(0, 1)), rows.flag(0, 2), rows.flag(0, 3)};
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
  PostgresItems items_{database_, node_};
};

}  // namespace

std::unique_ptr<SharedStore> open_postgres_store(Lease& lease, const Catalogue& games) {
  return std::make_unique<PostgresStore>(lease.take_writer(), lease.identity().node, games);
}

std::unique_ptr<SharedStore> open_postgres_reader(const postgres::Url& url,
                                                  const Catalogue& games) {
  postgres::Connection database(url, 2 * kReadPatience);
  // The database gives up first, so that abandoned reads do not pile up there.
  database.execute(fmt::format("SET statement_timeout = {}", kReadPatience.count()));
  return std::make_unique<PostgresStore>(std::move(database), NodeId::kNone, games);
}

}  // namespace ttt::server
