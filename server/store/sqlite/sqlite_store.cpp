#include "sqlite/sqlite_store.hpp"

#include <set>

#include "sqlite/sqlite_file.hpp"
#include "sqlite/sqlite_items.hpp"
#include "sqlite/sqlite_lists.hpp"

namespace ttt::server {
namespace {

using sqlite::Statement;

std::string select_matches(std::string_view rest) {
  return std::string(kSelectMatch).append(", ended_at FROM matches ").append(rest);
}

class SqliteStore final : public Store {
 public:
  SqliteStore(std::unique_ptr<SqliteFile> file, const Catalogue& games)
      : file_(std::move(file)), database_(file_->database()), games_(games) {}
  SqliteStore(sqlite::Database reader, const Catalogue& games)
      : reader_(std::move(reader)), database_(*reader_), games_(games) {}

  void check() override {
    if (file_) file_->check_in_place();
  }

  Index read_index() override {
    Index index;
    Statement live(
        database_,
        select_matches("INDEXED BY live_matches WHERE ended_at IS NULL ORDER BY serial").c_str());
    for (auto rows = live.query(); rows.next();) row_at(rows).sort_into(index.live, index.damaged);

    // A damaged serial would date every new match.
    Statement latest(database_, select_matches("ORDER BY serial DESC").c_str());
    std::vector<RecordPtr> whole;
    std::vector<Damage> ignored;
    for (auto rows = latest.query(); whole.empty() && rows.next();)
      row_at(rows).sort_into(whole, ignored);
    index.last_serial = whole.empty() ? 0 : whole.front()->serial;
    return index;
  }

  std::vector<MatchId> save(std::span<const Save> saves, Serial now) override {
    std::vector<MatchId> left_out;
    try {
      database_.transaction([&] {
        if (saves.empty()) write_probe_.run(now);
        for (const Save& each : saves) {
          if (each.record && !write(each, now)) {
            left_out.push_back(each.record->id);
          } else {
            for (const Item& item : each.items) items_.write(item);
          }
        }
      });
    } catch (const StoreError&) {
      game_ids_.clear();  // Some may have been rolled back.
      check();
      throw;
    }
    check();
    return left_out;
  }

  Loaded load(MatchId match) override {
    auto rows = find_match_.query(static_cast<std::int64_t>(match));
    return rows.next() ? with_keys(row_at(rows)) : Loaded{};
  }

  std::vector<Item> read_items(const ItemQuery& query) override { return items_.read(query); }

  void visit_all(const StoreVisitor& visitor) {
    std::set<GamePtr> games;  // Kept, so that each is decoded once. Uploads are too many to keep.
    Statement all(database_, select_matches("ORDER BY serial").c_str());
    for (auto rows = all.query(); rows.next();) {
      const MatchRow row = row_at(rows);
      const Loaded match = with_keys(row);
      if (match.record && !match.record->game->is_upload()) games.insert(match.record->game);
      visitor.on_match(match, row.id, rows.integer(5));
    }
    items_.for_each(visitor.on_item);
  }

  void list(PageMaker& page) override { lists().fill(page); }
  std::size_t index_some(std::size_t most) override { return lists().index_some(most); }

  std::size_t remove_expired_items(Serial now, std::size_t most) override {
    const std::vector<Item> expired = items_.expired(now, most);
    if (expired.empty()) return 0;
    database_.transaction([&] {
      for (const Item& item : expired) items_.write(item.removal());
    });
    return expired.size();
  }

  std::size_t remove_ended_before(Serial time, std::size_t most) override {
    // A match ends after it is created, so the first condition only narrows the search.
    Statement expired(
        database_, "SELECT serial, id FROM matches WHERE serial < ?1 AND ended_at < ?1 LIMIT ?2");
    std::vector<Serial> serials;
    std::vector<Id> parents;
    for (auto rows = expired.query(time, most); rows.next();) {
      serials.push_back(rows.integer(0));
      parents.push_back(static_cast<Id>(rows.integer(1)));
    }
    // These uploads have no live match, and their finished matches are going or gone.
    Statement unused(database_, R"(
      SELECT game FROM uploads WHERE used_at < ?
        AND game NOT IN (SELECT game FROM matches INDEXED BY live_matches WHERE ended_at IS NULL) LIMIT ?)");
    std::vector<std::int64_t> games;
    for (auto rows = unused.query(time, most - serials.size()); rows.next();)
      games.push_back(rows.integer(0));
    const std::vector<Item> ended = items_.ended_before(time, most - serials.size() - games.size());
    for (const Item& item : ended) parents.push_back(item.parent);
    const std::size_t count = serials.size() + games.size() + ended.size();
    if (count == 0) return 0;

    const auto remove = [this](const char* sql, const std::vector<std::int64_t>& keys) {
      Statement statement(database_, sql);
      for (const std::int64_t key : keys) statement.run(key);
    };
    if (!games.empty()) game_ids_.clear();
    database_.transaction([&] {
      remove("DELETE FROM keys WHERE serial = ?", serials);
      remove("DELETE FROM matches WHERE serial = ?", serials);
      remove("DELETE FROM uploads WHERE game = ?", games);
      remove("DELETE FROM games WHERE id = ?", games);
      lists().remove(serials);
      items_.remove_children_of(parents);
      for (const Item& item : ended) items_.write(item.removal());
      database_.execute("PRAGMA incremental_vacuum");
    });
    // The file is cut only when the log is copied into it, which a quiet server might not do.
    if (count < most) database_.execute("PRAGMA wal_checkpoint(PASSIVE)");
    return count;
  }

 private:
  // Not before it is needed, since a tool may be reading a file of format 1.
  SqliteLists& lists() {
    if (!lists_)
      lists_.emplace(database_, [this](const Statement::Rows& rows) { return row_at(rows); });
    return *lists_;
  }

  MatchRow row_at(const Statement::Rows& rows) {
    return {rows.integer(0), static_cast<MatchId>(rows.integer(1)), rows.integer(2) != 0,
            std::string(rows.blob(3)),
            [this, id = rows.integer(4)](Detail detail) { return game_with(id, detail); }};
  }

  Loaded with_keys(const MatchRow& row) {
    return decode_match(row, [&] {
      std::vector<KeyRow> keys;
      for (auto rows = read_keys_.query(row.serial); rows.next();) {
        keys.push_back({rows.integer(0), rows.integer(1), rows.integer(2)});
      }
      return keys;
    });
  }

  // Returns false if the match has ended, or a damaged row is in the way. Neither may fail the
  // other matches' writes.
  bool write(const Save& save, Serial now) try {
    const MatchRecord& record = *save.record;
    if (save.writes_record) {
      write_match_.run(record.serial, static_cast<std::int64_t>(record.id), id_of(record.game),
                       record.is_listed, record.outcome ? std::optional(now) : std::nullopt,
                       encode(record));
      if (sqlite3_changes(database_.handle()) == 0) return false;
      if (record.game->is_upload()) {
        Statement(database_,
                  "INSERT INTO uploads VALUES (?1, ?2) ON CONFLICT DO UPDATE SET used_at = "
                  "max(used_at, ?2)")
            .run(id_of(record.game), now);
      }
      if (record.outcome && record.is_listed) lists().add(record.serial);
    }
    if (save.key) {
      write_key_.run(record.serial, save.key_index, static_cast<unsigned char>(save.key->key),
                     save.key->thinking_ms);
    }
    return true;
  } catch (const sqlite::Conflict&) {
    return false;
  }

  // A copy that is damaged is written again, since the digest says what it must be.
  std::int64_t id_of(const GamePtr& game) {
    return game_ids_.of(game, [&] {
      const std::string source = encode(game->source);
      const std::string digest = sha256(source);
      Statement(database_,
                "INSERT INTO games (digest, source) VALUES (?1, ?2) ON CONFLICT (digest) DO UPDATE "
                "SET source = ?2 WHERE source <> ?2")
          .run(digest, source);
      Statement find(database_, "SELECT id FROM games WHERE digest = ?");
      auto rows = find.query(digest);
      rows.next();
      return rows.integer(0);
    });
  }

  GamePtr game_with(std::int64_t id, Detail detail) {
    auto rows = find_game_.query(id);
    if (!rows.next()) throw Unreadable("its game is missing");
    if (GamePtr known = games_.find(rows.blob(0), detail)) return known;
    Statement find(database_, "SELECT source FROM games WHERE id = ?");
    auto source = find.query(id);
    source.next();
    return games_.add(rows.blob(0), source.blob(0));
  }

  std::unique_ptr<SqliteFile> file_;
  std::optional<sqlite::Database> reader_;  // In its place.
  sqlite::Database& database_;
  KnownGames games_;
  GameKeys<std::int64_t> game_ids_;
  SqliteItems items_{database_};

  Statement write_match_{
      database_,
      "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (serial) DO UPDATE "
      "SET ended_at = excluded.ended_at, record = excluded.record, listed = listed AND "
      "excluded.listed "
      "WHERE id = excluded.id AND ended_at IS NULL"};
  Statement write_key_{database_, "INSERT OR REPLACE INTO keys VALUES (?, ?, ?, ?)"};
  Statement write_probe_{database_, "INSERT OR REPLACE INTO probe VALUES (1, ?)"};
  Statement find_game_{database_, "SELECT digest FROM games WHERE id = ?"};
  Statement find_match_{database_, select_matches("WHERE id = ?").c_str()};
  Statement read_keys_{
      database_, "SELECT position, key, thinking_ms FROM keys WHERE serial = ? ORDER BY position"};
  std::optional<SqliteLists> lists_;
};

}  // namespace

std::unique_ptr<Store> open_sqlite_store(const std::filesystem::path& path, const Catalogue& games,
                                         const Log* log_of_shrinking) {
  auto file = std::make_unique<SqliteFile>(path);
  try {
    if (log_of_shrinking != nullptr) file->allow_shrinking();
  } catch (const StoreError& error) {
    log_of_shrinking->warn(
        "the store will reuse its space, but could not be made able to shrink: {}", error.what());
  }
  return std::make_unique<SqliteStore>(std::move(file), games);
}

std::unique_ptr<Store> open_sqlite_reader(const std::filesystem::path& path,
                                          const Catalogue& games) {
  return std::make_unique<SqliteStore>(sqlite::Database(absolute(path), SQLITE_OPEN_READONLY),
                                       games);
}

void read_whole_sqlite_store(const std::filesystem::path& path, const StoreVisitor& visitor) {
  auto file = std::make_unique<SqliteFile>(path, SqliteFile::ReadOnly());
  if (file->is_in_use()) throw StoreError("another server has it open; stop that one first");
  file->database().execute(sqlite_view_of_items(file->database().integer("PRAGMA user_version")));
  SqliteStore(std::move(file), {}).visit_all(visitor);
}

}  // namespace ttt::server
