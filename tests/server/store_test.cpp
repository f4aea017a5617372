#include <csignal>
#include <filesystem>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "games/upload.hpp"
#include "lc2/files.hpp"
#include "model/rulings.hpp"
#include "postgres/lease.hpp"
#include "postgres/migrate.hpp"
#include "postgres/postgres_store.hpp"
#include "server/memory_store.hpp"
#include "server/records.hpp"
#include "server/used_database.hpp"
#include "sqlite/sqlite_file.hpp"
#include "sqlite/sqlite_store.hpp"
#include "store/codec.hpp"
#include "support/postgres.hpp"
#include "support/temporary_directory.hpp"
#include "ttt/protobuf.hpp"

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
    if (!GetParam().ends_with("postgres")) return;
    const postgres::Url url(database.emplace().url());
    if (GetParam() == "used_postgres") migrate_used(*database);
    migrate(url);
    store = open_postgres_store(lease.emplace(url, Address{"a"}, std::chrono::hours(1)), games());
  }

  test::TemporaryDirectory directory;
  std::optional<test::Postgres> database;
  std::optional<Lease> lease;
  std::unique_ptr<Store> store;
};

INSTANTIATE_TEST_SUITE_P(Each, Stores,
                         testing::Values("sqlite", "postgres", "used_postgres", "memory"),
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
  save({{live}});
  EXPECT_THAT(store->load(live->id).keys, ElementsAre(LoggedKey{0, 'a'}, LoggedKey{0, 'c'}));
  EXPECT_THAT(serials(store->read_index().live), ElementsAre(1));
  save({{record(1, Outcome{})}});
  EXPECT_THAT(store->load(live->id).keys, ElementsAre(LoggedKey{0, 'a'}))
      << "only what the ending counted";
}

TEST_P(Stores, NeverOverwriteAnEndingNorWriteItsItemsAgain) {
  const RecordPtr ended = record(1, Outcome{v1::RESULT_X});
  const Item result{"Result", "1", "x"};
  const Item other{"Result", "2", "o"};
  save({{.record = ended, .key = LoggedKey{}, .items = {result}}});
  save_items(*store, {result.removal()});
  for (const RecordPtr& again : {ended, record(1), record(1, Outcome{v1::RESULT_O})}) {
    const std::vector<Save> saves{{.record = again, .items = {result}},
                                  {.record = record(2), .items = {other}}};
    EXPECT_THAT(store->save(saves, 200), ElementsAre(ended->id));
  }
  EXPECT_EQ(store->load(ended->id).record->outcome, ended->outcome);
  EXPECT_THAT(store->read_items(ItemsInRange{"Result", "", "9"}), ElementsAre(other));
}

TEST_P(Stores, GiveItemsBackByKeyByParentAndByScope) {
  using enum Item::Scope;
  const Id parent{UINT64_MAX};
  const Item bytes{
      "Note", std::string("\0\xFF\\\",{", 6), std::string("\0NULL", 5), kStored, parent, 500, 600};
  const Item empty{"Note", "", "", kShared};
  const Item last{"Note", "\xFF", "z", kOwned, parent};
  const Item other{"Other", "b", "1", kStored, parent};
  const Item gone{"Note", "a", "2"};
  save_items(*store, {last, {"Other", "b", "old"}, gone, bytes, empty});
  save({{.items = {other, gone}}, {.items = {gone.removal(), last}}});

  EXPECT_THAT(store->read_items(ItemsInRange{"Note", "", "\xFF\xFF"}),
              ElementsAre(empty, bytes, last));
  EXPECT_THAT(store->read_items(ItemsInRange{"Note", bytes.key, last.key}), ElementsAre(bytes));
  EXPECT_THAT(store->read_items(ItemsInRange{"Note", "", "z", 1}), ElementsAre(empty));
  EXPECT_THAT(store->read_items(ItemsOfParent{parent}), ElementsAre(bytes, other, last))
      << "as written";
  EXPECT_THAT(store->read_items(ItemsOfParent{parent, "Other"}), ElementsAre(other));
  EXPECT_THAT(store->read_items(ItemsInScope{kShared}), ElementsAre(empty));
  EXPECT_THAT(store->read_items(ItemsInScope{kOwned}), ElementsAre(last));
}

TEST_P(Stores, RemoveItemsWhenTheyExpireOrWithTheirParent) {
  const auto keys = [&] {
    std::string all;
    for (const Item& item : store->read_items(ItemsInRange{"Note", "", "z"})) all += item.key;
    return all;
  };
  const auto note = [](const char* key, Id parent, Serial expires_at = kForEver,
                       Serial ended_at = kForEver) {
    return Item{"Note", key, "", Item::Scope::kStored, parent, expires_at, ended_at};
  };
  save({{record(1)}, {record(2, Outcome{})}}, 100);
  save_items(*store, {note("a", record(1)->id), note("b", record(2)->id), note("c", Id::kNone, 150),
                      note("d", Id{7}, kForEver, 300), note("e", Id{7}),
                      note("f", Id::kNone, kForEver, 300), note("g", Id::kNone)});
  EXPECT_EQ(store->remove_expired_items(149, 9), 0);
  EXPECT_EQ(store->remove_expired_items(150, 9), 1);
  EXPECT_EQ(keys(), "abdefg");
  store->remove_ended_before(300, 9);
  EXPECT_EQ(keys(), "adefg");
  EXPECT_EQ(store->remove_ended_before(301, 9), 2);
  EXPECT_EQ(keys(), "ag");
}

TEST_P(Stores, IndexTheLiveListThePublicAndRemoveOnlyTheOld) {
  save({{record(1)}, {record(2, Outcome{})}, {record(3, Outcome{}, false)}, {record(4)}}, 100);
  save({{record(5, Outcome{})}, {record(6, Outcome{})}}, 200);
  EXPECT_THAT(serials(store->read_index().live), ElementsAre(1, 4));
  EXPECT_EQ(store->read_index().last_serial, 6);
  EXPECT_THAT(serials(newest(*store, true, 99, 2)), ElementsAre(6, 5));
  EXPECT_THAT(serials(newest(*store, true, 5, 2)), ElementsAre(2));

  EXPECT_EQ(store->remove_ended_before(200, 1), 1);
  EXPECT_EQ(store->remove_ended_before(200, 9), 1);
  EXPECT_THAT(serials(newest(*store, true, 99, 9)), ElementsAre(6, 5));
  EXPECT_THAT(serials(store->read_index().live), ElementsAre(1, 4));
}

using RealStores = Stores;
INSTANTIATE_TEST_SUITE_P(Each, RealStores, testing::Values("sqlite", "postgres"),
                         [](const auto& each) { return each.param; });

TEST_P(RealStores, KeepAnUploadOnceAndUntilItsLastMatchHasGone) {
  const std::vector<SourceFile> files{{"a.asm", ".ORIG x3000\nGETC ; caf\xE9\n.END"}};
  const GamePtr game = assemble_upload("upload/a", files, {}).game;
  const auto on = [](const GamePtr& upload, const RecordPtr& usual) {
    auto copy = std::make_shared<MatchRecord>(*usual);
    copy->game = upload;
    return Save{copy};
  };
  const auto stored = [&] {
    return database ? database->count("SELECT count(*) FROM ttt_games")
                    : sqlite::Database(directory.path("s.db"), SQLITE_OPEN_READONLY)
                          .integer("SELECT count(*) FROM games");
  };
  save({on(game, record(1, Outcome{})), on(assemble_upload("upload/a", files, {}).game, record(2))},
       100);
  EXPECT_EQ(stored(), 1);
  store->remove_ended_before(200, 9);
  EXPECT_EQ(store->load(record(2)->id).record->game->source.files, files) << "it is old, but live";
  save({on(game, record(2, Outcome{}))}, 300);
  store->remove_ended_before(200, 9);
  EXPECT_EQ(stored(), 1);
  store->remove_ended_before(400, 9);
  EXPECT_EQ(stored(), 0);

  save({on(game, record(3))}, 500);  // As a rematch would, from memory.
  EXPECT_EQ(store->load(record(3)->id).record->game->source, game->source);
}

// Follows the page tokens to the end.
std::vector<Serial> all_listed(Store& store, v1::List request) {
  std::vector<Serial> found;
  do {
    StoreMessage query = std::get<ListQuery>(query_for(request, {}));
    Outbox outbox(1);
    EXPECT_EQ(answer_from(store, query, outbox), std::nullopt);
    v1::ServerFrame frame;
    frame.ParseFromString(
        std::get<Answer>(std::get<GatewayMessage>(outbox.for_shard(0).back())).body);
    for (const v1::MatchSummary& match : frame.match_list().matches())
      found.push_back(match.created_unix_ms());
    request.set_page_token(frame.match_list().next_page_token());
  } while (!request.page_token().empty());
  return found;
}

TEST_P(Stores, FindWhatReadingEveryMatchWouldWhetherOrNotItIsIndexedYet) {
  const std::array<std::string, 6> common{"", "ann", "Hannah", "NaNa", "bob", "b\"o%b"};
  const std::map<Serial, std::string> rare{
      {7, "JOS\u00C9"}, {900, "Jose\u0301 M"}, {2500, "\u5C0F\u660E"}};
  std::vector<RecordPtr> by_end;
  std::mt19937 random(1);
  for (Serial batch = 0; batch < 30; ++batch) {
    std::vector<Save> saves;
    for (Serial number = 100 * (batch * 7 % 30) + 1; saves.size() < 100; ++number) {
      auto each = std::make_shared<MatchRecord>(*record(number, Outcome{}, number % 11 != 0));
      each->serial = 1000 * number;
      each->players.x->name = number % 20 == 3 ? "Zed" : common[random() % common.size()];
      each->players.o->name =
          rare.contains(number) ? rare.at(number) : common[random() % common.size()];
      saves.push_back({each});
      by_end.insert(by_end.begin(), each);
    }
    save(saves, 100 + batch);
  }

  const auto expect_found = [&](const std::string& text, const std::string& game,
                                std::size_t at_least) {
    v1::List request;
    request.set_finished(true);
    request.set_lobby_order(true);
    request.set_search(text);
    request.set_game(game);
    std::vector<Serial> expected;
    for (const RecordPtr& each : by_end) {
      if (each->is_listed && Search(text, game).accepts(*each))
        expected.push_back(each->serial / 1000);
    }
    EXPECT_GE(expected.size(), at_least) << text;
    EXPECT_EQ(all_listed(*store, request), expected) << text;
  };
  for (const std::size_t more_indexed : {0, 1234, 9999}) {
    store->index_some(more_indexed);
    for (const char* text : {"", "N", "ANN", "\"o%"}) expect_found(text, "", 500);
    for (const char* text : {"jos\u00E9", " s\u00C9 ", "jose"}) expect_found(text, "Classic", 2);
    expect_found("zed", "", 130);  // A page of these spans thousands of others.
    expect_found("\u660E", "", 1);
    expect_found("annan", "", 0);  // Many have all of its terms.
    expect_found("", "solo", 0);
  }
}

TEST_P(Stores, KeepRulingsAndListNoHiddenMatch) {
  const Item hide = ruling_to_hide(record(2)->id);
  const Item ban = ruling_to_ban({UINT64_MAX - 5, UINT64_MAX, 500});
  save({{record(2, Outcome{})}, {record(3, Outcome{})}});
  for (const Item& each : {ban, hide, ban}) save_items(*store, {each});
  const auto shared = std::make_shared<const ItemTable>(read_starting_state(*store).shared);
  EXPECT_TRUE(is_banned(*shared, UINT64_MAX - 5, 499));
  EXPECT_FALSE(is_banned(*shared, UINT64_MAX - 6, 499));
  store->index_some(9);
  for (const bool is_search : {false, true}) {
    PageMaker page({.finished = true,
                    .is_for_lobby = is_search,
                    .size = 9,
                    .search = {is_search ? "ann" : "", ""},
                    .shared = shared});
    store->list(page);
    EXPECT_THAT(serials(page.matches()), ElementsAre(3));
  }
  save_items(*store, {ban.removal()});
  EXPECT_THAT(read_starting_state(*store).shared, ElementsAre(hide));
}

TEST_P(Stores, KeepNoGameAliveAfterItsLastMatch) {
  if (GetParam() == "memory") GTEST_SKIP() << "its rows are the records themselves";
  auto old = std::make_shared<MatchRecord>(*record(1));
  old->game = bundled_catalogue({.step_instructions = 12'345}).at("classic");
  save({{old}});
  const std::weak_ptr written = old->game;
  old.reset();
  EXPECT_TRUE(written.expired());
  const std::weak_ptr read = store->load(record(1)->id).record->game;
  EXPECT_TRUE(read.expired());
  EXPECT_EQ(store->load(record(1)->id).record->game->source.budgets.step_instructions, 12'345);
}

TEST(StoredRecords, ShowAnyOneBitThatHasChanged) {
  const RecordPtr original = record(1, Outcome{v1::RESULT_O, v1::REASON_CLOCK, "why"});
  const std::string blob = encode(*original);
  silence_protobuf();
  for (std::size_t bit = 0; bit < 8 * blob.size(); ++bit) {
    std::string damaged = blob;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    const RecordPtr read = MatchRow{
        1, original->id, false, damaged, [&](Detail) {
          return original->game;
        }}.for_list();
    EXPECT_TRUE(!read || fields(*read) == fields(*original)) << "bit " << bit;
  }
}

TEST(StoredGames, KeepTheirVersionOfTheMachineAndRefuseALaterOne) {
  GameSource source = games().at("classic")->source;
  for (source.semantics = 1; source.semantics <= lc2::kSemanticsVersion; ++source.semantics) {
    EXPECT_EQ(decode_game(encode(source))->image->semantics(), source.semantics);
  }
  EXPECT_THAT([&] { decode_game(encode(source)); },
              ThrowsMessage<Unreadable>(HasSubstr("of the machine")));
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
