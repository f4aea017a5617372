#include "sqlite/sqlite_store.hpp"

#include <set>

#include "sqlite/sqlite_file.hpp"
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

  void check() override { file_->check_in_place(); }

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
    std::vector<MatchId> clashes;
    try {
      database_.transaction([&] {
        if (saves.empty()) write_probe_.run(now);
        for (const Save& each : saves) {
          if (!write(each, now)) clashes.push_back(each.record->id);
        }
      });
    } catch (const StoreError&) {
      game_ids_.clear();  // Some may have been rolled back.
      check();
      throw;
    }
    check();
    return clashes;
  }

  Loaded load(MatchId match) override {
    auto rows = find_match_.query(static_cast<std::int64_t>(match));
    return rows.next() ? with_keys(row_at(rows)) : Loaded{};
  }

  void for_each(const MatchVisitor& visit) {
    Statement all(database_, select_matches("ORDER BY serial").c_str());
    for (auto rows = all.query(); rows.next();) {
      const MatchRow row = row_at(rows);
      visit(with_keys(row), row.id, rows.integer(5));
    }
  }

  void list(PageMaker& page) override { lists().fill(page); }
  std::size_t index_some(std::size_t most) override { return lists().index_some(most); }

  std::size_t remove_ended_before(Serial time, std::size_t most) override {
    // A match ends after it is created, so the first condition only narrows the search.
    Statement expired(database_,
                      "SELECT serial FROM matches WHERE serial < ?1 AND ended_at < ?1 LIMIT ?2");
    std::vector<Serial> serials;
    for (auto rows = expired.query(time, most); rows.next();) serials.push_back(rows.integer(0));
    // No match of these ended since, and all that ended before are going or gone.
    Statement unused(database_, R"(
      SELECT game FROM uploads WHERE used_at < ?
        AND game NOT IN (SELECT game FROM matches INDEXED BY live_matches WHERE ended_at IS NULL) LIMIT ?)");
    std::vector<std::int64_t> games;
    for (auto rows = unused.query(time, most - serials.size()); rows.next();)
      games.push_back(rows.integer(0));
    const std::size_t count = serials.size() + games.size();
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
      database_.execute("PRAGMA incremental_vacuum");
    });
    // The file is cut only when the log is copied into it, which a quiet server might not do.
    if (count < most) database_.execute("PRAGMA wal_checkpoint(PASSIVE)");
    return count;
  }

  void rule(const Ruling& ruling, Serial now) override {
    const auto first = static_cast<std::int64_t>(ruling.first);
    database_.transaction([&] {
      Statement(database_, "INSERT OR REPLACE INTO rulings VALUES (?, ?, ?, ?)")
          .run(static_cast<int>(ruling.kind), first, static_cast<std::int64_t>(ruling.last),
               ruling.until);
      if (ruling.kind == Ruling::Kind::kHide) {
        Statement(database_, "UPDATE matches SET listed = 0 WHERE id = ?").run(first);
      }
      Statement(database_, R"(
        DELETE FROM rulings WHERE until <= ? OR (kind <> 3 AND NOT EXISTS (
          SELECT 1 FROM matches WHERE id = first AND (kind = 2 OR ended_at IS NULL))))")
          .run(now);
    });
    has_new_rulings_ = true;
    check();
  }

  std::optional<Rulings> read_new_rulings() override {
    if (!has_new_rulings_) return std::nullopt;
    std::vector<Ruling> all;
    Statement select(database_,
                     "SELECT kind, first, last, until FROM rulings WHERE kind BETWEEN 1 AND 3");
    for (auto rows = select.query(); rows.next();) {
      all.push_back({static_cast<Ruling::Kind>(rows.integer(0)),
                     static_cast<std::uint64_t>(rows.integer(1)),
                     static_cast<std::uint64_t>(rows.integer(2)), rows.integer(3)});
    }
    has_new_rulings_ = false;
    return Rulings(std::move(all));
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

  // Returns false if a damaged row is in the way, which must not fail the other matches' writes.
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
  bool has_new_rulings_ = true;

  Statement write_match_{
      database_,
      "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (serial) DO UPDATE "
      "SET ended_at = excluded.ended_at, record = excluded.record WHERE id = excluded.id"};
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

Rulings for_each_sqlite_match(const std::filesystem::path& path, const MatchVisitor& visit) {
  auto file = std::make_unique<SqliteFile>(path, SqliteFile::ReadOnly());
  if (file->is_in_use()) throw StoreError("another server has it open; stop that one first");
  const bool has_rulings = file->database().integer("PRAGMA user_version") >= 2;
  SqliteStore store(std::move(file), {});
  std::set<GamePtr> games;  // Kept, so that each is decoded once. Uploads are too many.
  store.for_each([&](const Loaded& match, MatchId id, Serial ended_at) {
    if (match.record && !match.record->game->is_upload()) games.insert(match.record->game);
    visit(match, id, ended_at);
  });
  return has_rulings ? *store.read_new_rulings() : Rulings();
}

}  // namespace ttt::server
