#include <filesystem>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "lc2/files.hpp"
#include "postgres/lease.hpp"
#include "postgres/postgres_schema.hpp"
#include "postgres/postgres_store.hpp"
#include "server/memory_store.hpp"
#include "server/records.hpp"
#include "sqlite/sqlite_file.hpp"
#include "sqlite/sqlite_store.hpp"
#include "support/postgres.hpp"
#include "support/temporary_directory.hpp"

namespace ttt::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Stores : public testing::TestWithParam<std::string> {
 protected:
  void save(const std::vector<Save>& saves, Serial now = 100) { store->save(saves, now); }

  void SetUp() override {
    if (GetParam() == "memory") store = std::make_unique<MemoryStore>();
    if (GetParam() == "sqlite") store = open_sqlite_store(directory.path("s.db"), games());
    if (GetParam() != "postgres") return;
    const postgres::Url url(database.emplace().url());
    migrate(url);
    store = open_postgres_store(
        url, lease.emplace(url, Address{"a"}, std::chrono::hours(1)).term().node, games());
  }

  test::TemporaryDirectory directory;
  std::optional<test::Postgres> database;
  std::optional<Lease> lease;
  std::unique_ptr<Store> store;
};

INSTANTIATE_TEST_SUITE_P(Each, Stores, testing::Values("sqlite", "postgres", "memory"),
                         [](const auto& each) { return each.param; });

TEST_P(Stores, GiveBackEveryField) {
  const RecordPtr ended = record(1, Outcome{v1::RESULT_O, v1::REASON_CLOCK, "why"});
  save({{ended, true, LoggedKey{1500, '\xFF'}, 0}});
  const Loaded loaded = store->load(ended->id);
  EXPECT_TRUE(fields(*loaded.record) == fields(*ended));
  EXPECT_THAT(loaded.keys, ElementsAre(LoggedKey{1500, '\xFF'}));
  EXPECT_EQ(store->load(MatchId{9}).record, nullptr);
}

TEST_P(Stores, LetAWriteBeRepeatedOrReplaced) {
  const RecordPtr live = record(1);
  save({{live}, {live}, {live, false, LoggedKey{0, 'a'}, 0}, {live, false, LoggedKey{0, 'b'}, 1}});
  save({{live, false, LoggedKey{0, 'c'}, 1}});
  save({{record(1, Outcome{})}});
  EXPECT_THAT(store->load(live->id).keys, ElementsAre(LoggedKey{0, 'a'}))
      << "only what the ending counted";
  save({{live}});
  EXPECT_THAT(store->load(live->id).keys, ElementsAre(LoggedKey{0, 'a'}, LoggedKey{0, 'c'}));
  EXPECT_THAT(serials(store->read_index().live), ElementsAre(1));
}

TEST_P(Stores, IndexTheLiveListThePublicAndRemoveOnlyTheOld) {
  save({{record(1)}, {record(2, Outcome{})}, {record(3, Outcome{}, false)}, {record(4)}}, 100);
  save({{record(5, Outcome{})}, {record(6, Outcome{})}}, 200);
  EXPECT_THAT(serials(store->read_index().live), ElementsAre(1, 4));
  EXPECT_EQ(store->read_index().last_serial, 6);
  EXPECT_THAT(serials(store->list_finished(99, 2)), ElementsAre(6, 5));
  EXPECT_THAT(serials(store->list_finished(5, 2)), ElementsAre(2));

  EXPECT_EQ(store->remove_ended_before(200, 1), 1);
  EXPECT_EQ(store->remove_ended_before(200, 9), 1);
  EXPECT_THAT(serials(store->list_finished(99, 9)), ElementsAre(6, 5));
  EXPECT_THAT(serials(store->read_index().live), ElementsAre(1, 4));
}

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

TEST_F(SqliteFiles, SyncEveryCommitAndArePrivate) {
  SqliteFile file(path);
  EXPECT_EQ(file.database().integer("PRAGMA synchronous"), 2) << "FULL";
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(path).permissions(), perms::owner_read | perms::owner_write);
}

}  // namespace
}  // namespace ttt::server
