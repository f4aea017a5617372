#include "postgres/postgres_import.hpp"

#include "postgres/migrate.hpp"
#include "postgres/postgres_rows.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kRowsABatch = 10'000;

// Gives how many matches it copied, and how many are there now, counting those of an earlier
// import. Terms are left for the nodes to add. An actor that is there already may have moved on, so
// it gets none of its old items back.
constexpr std::string_view kCopy = R"(
  copied AS (
    INSERT INTO ttt_matches (serial, id, game, listed, ended_at, record, invite, x_token, o_token,
                             rematch_of, queue, owner)
    SELECT serial, id, game, listed, ended_at, record, invite, x_token, o_token, rematch_of, queue, owner
    FROM m ON CONFLICT DO NOTHING RETURNING serial
  ), pressed AS (INSERT INTO ttt_keys SELECT * FROM k WHERE (serial IN (SELECT serial FROM copied)) IS TRUE
  ), kept AS (
    INSERT INTO ttt_items (kind, key, value, scope, parent, expires_at, ended_at, owner)
    SELECT kind, key, value, scope, parent, expires_at, ended_at, owner FROM i
    WHERE (parent IN (SELECT parent FROM actors_before)) IS NOT TRUE ORDER BY place ON CONFLICT DO NOTHING)
  SELECT count(*), count(*) + (SELECT count(*) FROM m WHERE id = stored_id) FROM copied)";

class Importer {
 public:
  explicit Importer(const postgres::Url& url) : database_(url, postgres::kNoTimeLimit) {
    format_ = static_cast<Format>(format_of(database_));
    database_.execute(fmt::format(R"(
      BEGIN;
      CREATE TEMPORARY TABLE actors_before ON COMMIT DROP AS SELECT parent FROM ttt_items WHERE kind = '{}')",
                                  kind_name<items::Actor>()));
    // Everything arrives as if from a node that has just left.
    owner_ = database_
                 .query(postgres::Plan::kFree,
                        "INSERT INTO ttt_departed VALUES (nextval('ttt_node_ids')) RETURNING id")
                 .integer(0, 0);
  }

  void add(const Loaded& match, MatchId id, Serial ended_at) {
    if (!match.record) return imported_.left_behind.push_back({id, match.damage});
    require_format(match.record->format);
    batch_.add(*match.record, ended_at, games_);
    for (std::uint32_t at = 0; at < match.keys.size(); ++at) {
      batch_.add(match.record->serial, at, match.keys[at]);
    }
    ++matches_;
    count_rows(1 + match.keys.size());
  }

  void add(const Item& item) {
    if (item.scope != Item::Scope::kShared) require_format(Format::kVersion03);
    batch_.add(item, MatchId::kNone);
    count_rows(1);
  }

  Imported commit() {
    flush();
    database_.execute("COMMIT");
    return imported_;
  }

 private:
  void require_format(Format needed) const {
    if (needed > format_) throw StoreError(needs_upgrade("importing this store").message);
  }

  void count_rows(std::size_t more) {
    rows_ += more;
    if (rows_ >= kRowsABatch) flush();
  }

  void flush() {
    static const std::string sql = Batch::statement(kCopy, Batch::Items::kSome);
    const postgres::Rows counts =
        database_.query(postgres::Plan::kByIndex, sql.c_str(),
                        std::exchange(batch_, {}).parameters(owner_, Batch::Items::kSome));
    if (static_cast<std::size_t>(counts.integer(0, 1)) != matches_) {
      throw StoreError(
          "one of its matches has the ID, time or invite of another in the database; import it "
          "into an empty one");
    }
    imported_.copied += counts.integer(0, 0);
    imported_.already_there += matches_ - counts.integer(0, 0);
    matches_ = rows_ = 0;
  }

  postgres::Connection database_;
  PostgresGames games_{database_, {}};
  Format format_;
  std::int64_t owner_;
  Batch batch_;
  std::size_t matches_ = 0;  // In the batch.
  std::size_t rows_ = 0;
  Imported imported_;
};

}  // namespace

Imported import_into(const postgres::Url& url,
                     const std::function<void(const StoreVisitor&)>& read) {
  migrate(url);
  Importer importer(url);
  read({.on_match = [&](const Loaded& match, MatchId id,
                        Serial ended_at) { importer.add(match, id, ended_at); },
        .on_item = [&](const Item& item) { importer.add(item); }});
  return importer.commit();
}

}  // namespace ttt::server
