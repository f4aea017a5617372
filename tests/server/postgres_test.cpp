// What only PostgreSQL has: migrations, the gate for formats, leases and plans.
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "model/rulings.hpp"
#include "postgres/lease.hpp"
#include "postgres/migrate.hpp"
#include "postgres/postgres_store.hpp"
#include "server/records.hpp"
#include "server/used_database.hpp"
#include "support/node.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class PostgresSchema : public testing::Test {
 protected:
  static std::vector<Migration> with_migration(const char* prepare, const char* finish = "") {
    std::vector<Migration> steps(postgres_migrations().begin(), postgres_migrations().end());
    steps.push_back({prepare, finish});
    return steps;
  }

  // Takes a lease as that version did, and holds it for as long as the connection is open.
  postgres::Connection join_as(Format version) const {
    postgres::Connection node(postgres::Url(database.url()), 1min);
    node.execute(fmt::format(
        "SELECT pg_advisory_lock({}, nextval('ttt_node_ids')::integer); "
        "INSERT INTO ttt_nodes VALUES (currval('ttt_node_ids'), 'old', now() + '1 hour')",
        version == Format::kVersion01 ? "1279472212" : "'ttt_nodes'::regclass::integer"));
    return node;
  }

  std::int64_t format() const { return database.count("SELECT format FROM ttt_cluster"); }

  test::Postgres database;
  const postgres::Url url{database.url()};
};

TEST_F(PostgresSchema, MigratesOnceWholeOrNotAtAllAndRefusesANewerFormat) {
  migrate(url);
  EXPECT_THROW(migrate(url, {}, with_migration("DROP TABLE ttt_keys; NOT SQL")), StoreError);
  EXPECT_EQ(database.count("SELECT count(*) FROM ttt_keys"), 0);
  {
    std::vector<std::jthread> nodes(6);
    for (std::jthread& node : nodes) {
      node = std::jthread(
          [this] { EXPECT_NO_THROW(migrate(url, {}, with_migration("CREATE TABLE later ()"))); });
    }
  }
  EXPECT_THAT([&] { migrate(url); }, ThrowsMessage<StoreError>(HasSubstr("run a newer server")));
  EXPECT_EQ(database.count("SELECT format FROM ttt_cluster"), postgres_migrations().size() + 1);
}

TEST_F(PostgresSchema, TriesToJoinWhileAStandbyIsDownDoNotPileUp) {
  migrate(postgres::Url(database.url() + '\n'));
  database.sql("ALTER SYSTEM SET synchronous_standby_names = absent");
  database.crash();
  database.start();
  for (int count = 0; count < 3; ++count) EXPECT_THROW(Lease(url, {"node"}, 100ms), StoreError);
  test::await_true([&] {
    return database.count(
               "SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'ttt%'") == 1;
  });
  EXPECT_TRUE(postgres::Url::is_meant("host=db dbname=ttt"));
}

TEST_F(PostgresSchema, ADamagedMatchSpoilsNoOtherAndNoNode) {
  migrate(url);
  std::optional<Lease> gone(std::in_place, url, Address{"gone"}, 1h);
  open_postgres_store(*gone, games())->save(std::vector<Save>{{record(1)}, {record(2)}}, 100);
  gone.reset();
  database.sql("UPDATE ttt_matches SET record = 'nonsense' WHERE serial = 1");

  Lease lease(url, {"heir"}, 1h);
  test::await_true([&] { return lease.renew().size() == 1; });
  const auto store = open_postgres_store(lease, games());
  const Swept swept = store->sweep({.share = 0, .share_count = 1});
  EXPECT_THAT(serials(swept.adopted), ElementsAre(2));
  EXPECT_EQ(swept.damaged.size(), 1);
  EXPECT_EQ(newest(*store, false, 100, 10).size(), 1);
  EXPECT_THAT(store->load(record(1)->id).damage, HasSubstr("damaged"));
  EXPECT_FALSE(store->is_spent());
}

TEST_F(PostgresSchema, IsLeftAloneWhileANodeOfVersion01Runs) {
  migrate(url, {}, postgres_migrations().first(1));
  std::optional old_node = join_as(Format::kVersion01);
  EXPECT_THAT([&] { migrate(url); },
              ThrowsMessage<StoreError>(
                  testing::AllOf(HasSubstr("version 0.1"), HasSubstr("stop all of those first"))));
  EXPECT_EQ(format(), 1);
  old_node.reset();
  test::await_true([&] {
    return database.count("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == 0;
  });
  migrate(url);
  EXPECT_EQ(format(), postgres_migrations().size());
}

TEST_F(PostgresSchema, IsSharedWithANodeOfVersion02UntilThatHasGone) {
  database.sql("CREATE PUBLICATION everything FOR ALL TABLES");
  database.sql("ALTER PUBLICATION everything SET (publish = 'insert')");
  migrate(url, {}, postgres_migrations().first(2));
  database.sql("ALTER PUBLICATION everything SET (publish = 'insert, update, delete')");
  std::optional old_node = join_as(Format::kVersion02);
  old_node->execute("INSERT INTO ttt_rulings VALUES (3, -6, -1, 500)");
  migrate(url);
  Lease lease(url, {"new"}, 1h);
  const auto store = open_postgres_store(lease, games());
  EXPECT_EQ(lease.renew().size(), 2);
  EXPECT_FALSE(lease.can_raise_format());
  EXPECT_EQ(store->format(), Format::kVersion02);

  const Item ban = ruling_to_ban({UINT64_MAX - 5, UINT64_MAX, 500});
  const RecordPtr match = record(1);
  save_one(*store, match);
  EXPECT_THAT(store->sweep({0, 1, {{1, {2, true}}}}).shared.value(), ElementsAre(ban));
  EXPECT_EQ(database.count("SELECT spectators FROM ttt_matches"), ~2);
  old_node->execute("UPDATE ttt_matches SET spectators = 5");
  EXPECT_EQ(newest(*store, false, 9, 9).at(0).spectators, 5);

  const Item hide = ruling_to_hide(match->id);
  save_items(*store, {hide, ban.removal()});
  EXPECT_EQ(
      database.sql(
          "SELECT string_agg(concat_ws(' ', kind, first, last, until), ',') FROM ttt_rulings"),
      fmt::format("2 {0} {0} {1}", static_cast<std::uint64_t>(match->id), kForEver));
  EXPECT_GT(database.count("SELECT version FROM ttt_rulings_version"), 1) << "or it would not look";
  EXPECT_EQ(database.sql("SELECT listed FROM ttt_matches"), "f");
  store->sweep({0, 1});
  old_node->execute("INSERT INTO ttt_rulings VALUES (1, 7, 7, 9223372036854775807)");
  EXPECT_THAT(store->sweep({0, 1}).shared.value(),
              testing::UnorderedElementsAre(hide, ruling_to_end(Id{7})));

  old_node.reset();
  test::await_true([&] { return lease.renew().size() == 1; });
  EXPECT_TRUE(lease.can_raise_format());
  migrate(url);
  EXPECT_EQ(store->sweep({0, 1, {{1, {3}}}}).format, kNewestFormat);
  EXPECT_THAT(save_one(*store, record(2)), ElementsAre());
  EXPECT_EQ(read_starting_state(*store).shared.size(), 2);
}

TEST_F(PostgresSchema, TheSameGateWillHoldForTheNextFormat) {
  migrate(url);
  const std::vector next = with_migration("CREATE TABLE later ()", "DROP TABLE later");
  std::optional<Lease> lease(std::in_place, url, Address{"today's"}, 1h);
  migrate(url, {}, next);
  EXPECT_EQ(format(), postgres_migrations().size());
  EXPECT_EQ(database.count("SELECT count(*) FROM later"), 0);
  EXPECT_NO_THROW(migrate(url)) << "a node of this release can still restart";
  lease.reset();
  test::await_true([&] {
    migrate(url, {}, next);
    return format() == std::ssize(next);
  });
}

TEST_F(PostgresSchema, OldMatchesGetTermsWithoutAccents) {
  migrate(url);
  Lease lease(url, {"node"}, 1h);
  const auto store = open_postgres_store(lease, games());
  for (Serial serial = 1; serial <= 5; ++serial) {
    save_one(*store, changed(record(serial, Outcome{}), [](MatchRecord& each) {
      each.players.x->name = "Jos\u00E9";
      each.final_key_count = 0;
    }));
  }
  database.sql("UPDATE ttt_matches SET terms = '{1}'; UPDATE ttt_state SET reindex_below = 6");
  while (store->index_some(2) > 0) continue;
  PageMaker page({.finished = true, .is_for_lobby = true, .size = 9, .search = {"jose", ""}});
  store->list(page);
  EXPECT_EQ(page.matches().size(), 5);
  EXPECT_EQ(database.sql("SELECT reindex_below IS NULL FROM ttt_state"), "t");
}

// Each statement is planned while the statistics say that the tables are empty.
TEST_F(PostgresSchema, CostDoesNotDependOnStaleStatistics) {
  constexpr Serial kMatches = 1000;  // More would be taken for actors, with the IDs of `record`.
  constexpr Serial kRounds = 20;
  migrate_used(database);
  std::optional<Lease> lease(std::in_place, url, Address{"node"}, 1h);
  std::unique_ptr<SharedStore> store = open_postgres_store(*lease, games());
  const auto do_everything = [&](Serial serial) {
    const RecordPtr live = record(serial);
    const Item note{"Note", key_of(live->id), "", Item::Scope::kStored, live->id};
    store->save(std::vector<Save>{{live, true, LoggedKey{}}}, 100);
    store->sweep({0, 1, {{serial, {1}}}, true});
    store->find(live->id);
    store->find(live->invite);
    store->find(TokenDigest{9, 9});
    store->find(actor_id_from(ActorKind{1}, 0));
    store->find_queued("none");
    store->save(std::vector<Save>{{.record = record(serial, Outcome{}), .items = {note.removal()}}},
                100);
    store->load(live->id);
    store->read_items(ItemsOfParent{live->id});
    store->read_items(ItemsOfParent{live->id, "Note"});
    store->read_items(item_with_key<items::Rematch>("none"));
    for (const bool is_finished : {false, true}) {
      newest(*store, is_finished, kForEver, 1);
      PageMaker page({.finished = is_finished, .is_for_lobby = true, .size = 1});
      store->list(page);
    }
    store->index_some(9);
    store->remove_expired_items(1, 9);
    store->remove_ended_before(1, 9);
  };
  do_everything(1);
  std::vector<Save> saves;
  for (Serial serial = 2; serial < kMatches; ++serial) {
    const RecordPtr each =
        record(serial, serial % 2 == 0 ? std::optional(Outcome{}) : std::nullopt);
    saves.push_back({.record = each,
                     .key = LoggedKey{},
                     .items = {{"Note", key_of(each->id), "", {}, each->id}}});
  }
  store->save(saves, 100);
  for (Serial round = 0; round < kRounds; ++round) do_everything(kMatches + round);

  store.reset();  // A session reports its counts as it ends.
  lease.reset();
  test::await_true([&] {
    return database.count(
               "SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'ttt%'") == 0;
  });
  EXPECT_EQ(database.sql(fmt::format(R"(
    SELECT string_agg(name || ' ' || rows, ', ') FROM (
      SELECT indexrelname, idx_tup_read FROM pg_stat_user_indexes UNION ALL
      SELECT relname, seq_tup_read FROM pg_stat_user_tables) reads (name, rows) WHERE rows > {})",
                                     kRounds * kMatches / 5)),
            "")
      << "those were read from end to end";
}

TEST_F(PostgresSchema, ClustersInTwoSchemasDoNotMeet) {
  database.sql("CREATE SCHEMA other");
  const postgres::Url other(database.url() + "?options=-csearch_path%3Dother");
  migrate(url);
  migrate(other);
  std::optional<Lease> gone(std::in_place, url, Address{"gone"}, 1h);
  Lease stranger(other, {"stranger"}, 1h);
  ASSERT_EQ(stranger.identity().node, gone->identity().node);
  gone.reset();
  Lease heir(url, {"heir"}, 1h);
  test::await_true([&] { return heir.renew().size() == 1; });
  EXPECT_EQ(stranger.renew().size(), 1);
}

TEST_F(PostgresSchema, ANodeThatDiesInATransactionKeepsNoMatch) {
  migrate(url);
  Lease first(url, {"first"}, 1h);
  save_one(*open_postgres_store(first, games()), record(1));
  Lease dying(postgres::Url(database.url()), {"dying"}, 1h);
  postgres::Connection writer = dying.take_writer();
  writer.execute(
      "BEGIN; SELECT FROM ttt_nodes WHERE id = 2 FOR KEY SHARE; UPDATE ttt_matches SET owner = 2");
  database.sql("UPDATE ttt_nodes SET expires_at = now()");

  Lease heir(postgres::Url(database.url()), {"heir"}, 1h);
  const auto store = open_postgres_store(heir, games());
  test::await_true(
      [&] { return heir.renew().size() == 1 && store->sweep({0, 1}).adopted.size() == 1; });
  test::await_true(
      [&] { return std::ssize(heir.renew()) == database.count("SELECT count(*) FROM ttt_nodes"); });
}

TEST_F(PostgresSchema, EveryHostThatFailedIsNamed) {
  const std::string ports = fmt::format("{},{}", test::free_port(), test::free_port());
  EXPECT_THAT(
      [&] { migrate(postgres::Url("host=127.0.0.1,127.0.0.2 port=" + ports)); },
      ThrowsMessage<StoreError>(testing::AllOf(HasSubstr("127.0.0.1"), HasSubstr("127.0.0.2"))));
}

TEST_F(PostgresSchema, ALeaseThatRanOutIsUselessEvenIfNobodyHasNoticed) {
  migrate(url);
  Lease lease(url, {"0.0.0.0", 7}, 1h);
  EXPECT_THAT(lease.renew(), ElementsAre(Member{lease.identity().node, {"127.0.0.1", 7}}));
  database.sql("UPDATE ttt_nodes SET expires_at = now()");
  EXPECT_THROW(save_one(*open_postgres_store(lease, games()), record(1)), StoreError);
  EXPECT_THROW(lease.renew(), StoreError);
}

}  // namespace
}  // namespace ttt::server
