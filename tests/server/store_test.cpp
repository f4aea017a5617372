#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "games/upload.hpp"
#include "model/rulings.hpp"
#include "postgres/lease.hpp"
#include "postgres/migrate.hpp"
#include "postgres/postgres_store.hpp"
#include "server/memory_store.hpp"
#include "server/records.hpp"
#include "server/used_database.hpp"
#include "sqlite/sqlite.hpp"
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

}  // namespace
}  // namespace ttt::server
