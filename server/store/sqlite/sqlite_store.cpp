#include "sqlite/sqlite_store.hpp"

#include <map>

#include "sqlite/sqlite_file.hpp"
#include "store/codec.hpp"

namespace ttt::server {
namespace {

using sqlite::Statement;

class SqliteStore final : public Store {
 public:
  SqliteStore(const std::filesystem::path& path, const Catalogue& games)
      : file_(path), games_(games) {}

  Index read_index() override {
    Statement live(database_,
                   "SELECT game, record FROM matches INDEXED BY live_matches WHERE ended_at IS "
                   "NULL ORDER BY serial");
    return {read_records(live.query()), database_.integer("SELECT max(serial) FROM matches")};
  }

  std::vector<MatchId> save(std::span<const Save> saves, Serial now) override {
    try {
      database_.transaction([&] {
        if (saves.empty()) write_probe_.run(now);
        for (const Save& each : saves) write(each, now);
      });
    } catch (const StoreError&) {
      game_ids_.clear();  // Some may have been rolled back.
      throw;
    }
    return {};
  }

  Loaded load(MatchId match) override {
    std::vector<RecordPtr> found =
        read_records(find_match_.query(static_cast<std::int64_t>(match)));
    if (found.empty()) return {};
    return with_keys(std::move(found.front()));
  }

  void for_each(const std::function<void(const Loaded&, Serial)>& visit) {
    Statement all(database_, "SELECT game, record, ended_at FROM matches ORDER BY serial");
    for (auto rows = all.query(); rows.next();) {
      visit(with_keys(decode_record(rows.blob(1), game_with(rows.integer(0)))), rows.integer(2));
    }
  }

  std::vector<RecordPtr> list_finished(Serial before, std::size_t count) override {
    return read_records(list_finished_.query(before, count));
  }

  std::size_t remove_ended_before(Serial time, std::size_t most) override {
    // A match ends after it is created, so the first condition only narrows the search.
    Statement expired(database_,
                      "SELECT serial FROM matches WHERE serial < ?1 AND ended_at < ?1 LIMIT ?2");
    std::vector<Serial> serials;
    for (auto rows = expired.query(time, most); rows.next();) serials.push_back(rows.integer(0));
    if (serials.empty()) return 0;

    Statement remove_keys(database_, "DELETE FROM keys WHERE serial = ?");
    Statement remove_match(database_, "DELETE FROM matches WHERE serial = ?");
    database_.transaction([&] {
      for (const Serial serial : serials) {
        remove_keys.run(serial);
        remove_match.run(serial);
      }
    });
    return serials.size();
  }

 private:
  Loaded with_keys(RecordPtr record) {
    Loaded loaded{.record = std::move(record)};
    const std::int64_t count = loaded.record->outcome ? loaded.record->final_key_count : INT64_MAX;
    for (auto rows = read_keys_.query(loaded.record->serial, count); rows.next();) {
      loaded.keys.push_back(
          {static_cast<std::uint32_t>(rows.integer(0)), static_cast<char>(rows.integer(1))});
    }
    return loaded;
  }

  void write(const Save& save, Serial now) {
    const MatchRecord& record = *save.record;
    if (save.writes_record) {
      write_match_.run(record.serial, static_cast<std::int64_t>(record.id), id_of(record.game),
                       record.is_listed, record.outcome ? std::optional(now) : std::nullopt,
                       encode(record));
    }
    if (save.key) {
      write_key_.run(record.serial, save.key_index, static_cast<unsigned char>(save.key->key),
                     save.key->thinking_ms);
    }
  }

  std::vector<RecordPtr> read_records(Statement::Rows rows) {
    std::vector<RecordPtr> records;
    while (rows.next()) records.push_back(decode_record(rows.blob(1), game_with(rows.integer(0))));
    return records;
  }

  std::int64_t id_of(const GamePtr& game) {
    if (const auto known = game_ids_.find(game); known != game_ids_.end()) return known->second;
    const std::string source = encode(game->source);
    const std::string digest = sha256(source);
    Statement(database_, "INSERT OR IGNORE INTO games (digest, source) VALUES (?, ?)")
        .run(digest, source);
    Statement find(database_, "SELECT id FROM games WHERE digest = ?");
    auto rows = find.query(digest);
    rows.next();
    return game_ids_[game] = rows.integer(0);
  }

  const GamePtr& game_with(std::int64_t id) {
    GamePtr& game = games_by_id_[id];
    if (game) return game;
    Statement find(database_, "SELECT digest, source FROM games WHERE id = ?");
    auto rows = find.query(id);
    if (!rows.next()) throw StoreError("a stored game is missing");
    return game = games_.add(rows.blob(0), rows.blob(1));
  }

  SqliteFile file_;
  sqlite::Database& database_ = file_.database();
  KnownGames games_;
  std::map<std::int64_t, GamePtr> games_by_id_;
  std::map<GamePtr, std::int64_t> game_ids_;

  Statement write_match_{
      database_,
      "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (serial) DO UPDATE "
      "SET ended_at = excluded.ended_at, record = excluded.record"};
  Statement write_key_{database_, "INSERT OR REPLACE INTO keys VALUES (?, ?, ?, ?)"};
  Statement write_probe_{database_, "INSERT OR REPLACE INTO probe VALUES (1, ?)"};
  Statement find_match_{database_, "SELECT game, record FROM matches WHERE id = ?"};
  Statement read_keys_{
      database_,
      "SELECT thinking_ms, key FROM keys WHERE serial = ? AND position < ? ORDER BY position"};
  Statement list_finished_{
      database_,
      "SELECT game, record FROM matches INDEXED BY finished_matches "
      "WHERE ended_at IS NOT NULL AND listed AND serial < ? ORDER BY serial DESC LIMIT ?"};
};

}  // namespace

std::unique_ptr<Store> open_sqlite_store(const std::filesystem::path& path,
                                         const Catalogue& games) {
  return std::make_unique<SqliteStore>(path, games);
}

void for_each_sqlite_match(const std::filesystem::path& path,
                           const std::function<void(const Loaded&, Serial)>& visit) {
  if (std::error_code error; !exists(path, error)) throw StoreError("there is no such file");
  SqliteStore(path, {}).for_each(visit);
}

}  // namespace ttt::server
