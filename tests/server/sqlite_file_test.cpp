// A SQLite store as a file: opening, refusing, migrating and shrinking it.
#include "sqlite/sqlite_file.hpp"

#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "lc2/files.hpp"
#include "server/records.hpp"
#include "sqlite/sqlite_store.hpp"
#include "support/temporary_directory.hpp"

namespace ttt::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class SqliteFiles : public testing::Test {
 protected:
  void expect_refused_untouched(const char* why) const {
    const std::string before = lc2::read_file(path);
    EXPECT_THAT([&] { open_sqlite_store(path, games()); },
                ThrowsMessage<StoreError>(HasSubstr(why)));
    EXPECT_TRUE(lc2::read_file(path) == before);
  }

  static std::vector<const char*> with_migration(const char* step) {
    std::vector<const char*> steps(sqlite_migrations().begin(), sqlite_migrations().end());
    steps.push_back(step);
    return steps;
  }

  test::TemporaryDirectory directory;
  std::string path = directory.path("s.db");
};

TEST_F(SqliteFiles, KeepTheGameThatAMatchBeganWith) {
  open_sqlite_store(path, games())->save(std::vector<Save>{{record(1)}}, 1);
  const GamePtr stored = open_sqlite_store(path, bundled_catalogue({.step_instructions = 5}))
                             ->read_index()
                             .live.at(0)
                             ->game;
  EXPECT_EQ(stored->source.budgets.step_instructions, Budgets().step_instructions);
  EXPECT_TRUE(stored->source.programs == games().at("classic")->source.programs);
  EXPECT_EQ(stored->source.manifest, games().at("classic")->source.manifest);
}

TEST_F(SqliteFiles, RefuseWhatIsForeign) {
  directory.write("s.db", "my notes\n");
  expect_refused_untouched("not a ttt store");
  std::filesystem::remove(path);
  sqlite::Database(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)
      .execute("CREATE TABLE theirs (a)");
  expect_refused_untouched("not a ttt store");
}

TEST_F(SqliteFiles, RefuseOneThatIsOpen) {
  const auto first = open_sqlite_store(path, games());
  expect_refused_untouched("another server has it open");
}

TEST_F(SqliteFiles, RefuseANewerFormatEvenIfOnlyTheLogSaysSo) {
  open_sqlite_store(path, games());
  {
    SqliteFile newer(path, with_migration("CREATE TABLE later (a)"));
    sqlite3_db_config(newer.database().handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1,
                      nullptr);  // As a crash leaves it.
  }
  expect_refused_untouched("run a newer server");
  SqliteFile(path, with_migration("")).database().execute("PRAGMA wal_checkpoint");
  expect_refused_untouched("run a newer server");
}

TEST_F(SqliteFiles, MigrateWholeOrNotAtAll) {
  open_sqlite_store(path, games())->save(std::vector<Save>{{record(1)}}, 1);
  EXPECT_THROW(SqliteFile(path, with_migration("DELETE FROM matches; NOT SQL")), StoreError);
  EXPECT_THAT(serials(open_sqlite_store(path, games())->read_index().live), ElementsAre(1));

  SqliteFile migrated(path, with_migration("ALTER TABLE matches ADD later INTEGER DEFAULT 5"));
  EXPECT_EQ(migrated.database().integer("SELECT later FROM matches"), 5);
  EXPECT_EQ(migrated.database().integer("PRAGMA user_version"), sqlite_migrations().size() + 1);
}

TEST_F(SqliteFiles, AKillHalfwayThroughAMigrationLeavesTheReleasedFormat) {
  directory.write("s.db", lc2::read_file(TTT_SOURCE_DIR "/tests/data/3432f30/sqlite/store.db"));
  const auto die_at_commit = +[](sqlite3* database, char** /*error*/, void* /*routines*/) {
    sqlite3_exec(database, "PRAGMA cache_spill = 1", nullptr, nullptr, nullptr);
    sqlite3_commit_hook(database, [](void* /*nothing*/) { return raise(SIGKILL); }, nullptr);
    return SQLITE_OK;
  };
  EXPECT_EXIT(
      (sqlite3_auto_extension(reinterpret_cast<void (*)()>(die_at_commit)), SqliteFile(path)),
      testing::KilledBySignal(SIGKILL), "");
  const auto released = sqlite_migrations().first(1);
  EXPECT_EQ(SqliteFile(path, released)
                .database()
                .integer("SELECT count(*) FROM sqlite_schema WHERE name = 'endings'"),
            0);
  EXPECT_EQ(open_sqlite_store(path, games())->read_index().live.size(), 3);
  EXPECT_THROW(SqliteFile(path, released), StoreError);
}

TEST_F(SqliteFiles, GiveSpaceBackEvenIfTheReleaseMadeThem) {
  directory.write("s.db", lc2::read_file(TTT_SOURCE_DIR "/tests/data/3432f30/sqlite/store.db"));
  open_sqlite_store(path, games());  // The migration adds some empty tables.
  const std::size_t size_before = std::filesystem::file_size(path);
  std::vector<Save> saves;
  for (Serial serial = 1; serial <= 5000; ++serial) saves.push_back({record(serial, Outcome{})});
  open_sqlite_store(path, games())->save(saves, 6000);
  ASSERT_GT(std::filesystem::file_size(path), 4 * size_before);

  const Log log;
  const auto store = open_sqlite_store(path, games(), &log);
  EXPECT_GE(store->index_some(9000), 5000);
  std::size_t removed = 0;
  while (const std::size_t more = store->remove_ended_before(7000, 49)) removed += more;
  EXPECT_EQ(removed, 5000);
  EXPECT_LT(std::filesystem::file_size(path), size_before + size_before / 8);
  EXPECT_EQ(store->read_index().live.size(), 3);
}

TEST_F(SqliteFiles, ADamagedRowInTheWayFailsOnlyItsOwnWrite) {
  const auto store = open_sqlite_store(path, games());
  store->save(std::vector<Save>{{record(1)}}, 1);
  sqlite::Database(path, SQLITE_OPEN_READWRITE)
      .execute("UPDATE matches SET serial = 9223372036854775807");
  EXPECT_THAT(store->save(std::vector<Save>{{record(1)}, {record(2)}}, 1),
              ElementsAre(record(1)->id));
  EXPECT_EQ(store->read_index().last_serial, 2);
}

TEST_F(SqliteFiles, OneThatCannotBeLockedNamesTheCauseAndTheFlag) {
  open_sqlite_store(path, games());
  sqlite::Database other(path, SQLITE_OPEN_READWRITE);
  other.execute("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
  EXPECT_THAT([&] { open_sqlite_store(path, games()); },
              ThrowsMessage<StoreError>(testing::AllOf(HasSubstr("NFS"), HasSubstr("--store"))));
}

TEST_F(SqliteFiles, SyncEveryCommitAndArePrivate) {
  SqliteFile file(path);
  EXPECT_EQ(file.database().integer("PRAGMA synchronous"), 2) << "FULL";
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(path).permissions(), perms::owner_read | perms::owner_write);
}

}  // namespace
}  // namespace ttt::server
