#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "postgres/lease.hpp"
#include "postgres/postgres_schema.hpp"
#include "postgres/postgres_store.hpp"
#include "server/records.hpp"
#include "server/shared_memory_store.hpp"
#include "support/node.hpp"
#include "support/postgres.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

RecordPtr changed(const RecordPtr& original, const std::function<void(MatchRecord&)>& edit) {
  auto copy = std::make_shared<MatchRecord>(*original);
  edit(*copy);
  return copy;
}

RecordPtr queued(Serial serial) {
  return changed(record(serial), [](MatchRecord& each) {
    each.invite = Invite::kNone;
    each.players.o.reset();
  });
}

std::vector<MatchId> save(Store& store, const RecordPtr& one) {
  return store.save(std::vector<Save>{{one}}, 100);
}

class SharedStores : public testing::TestWithParam<std::string> {
 protected:
  struct Joined {
    NodeId id = NodeId::kNone;
    std::optional<Lease> lease;
    std::unique_ptr<SharedStore> store;
  };

  void SetUp() override {
    if (GetParam() == "postgres") migrate(postgres::Url(database.emplace().url()));
    for (Joined* node : {&a, &b}) {
      if (database) {
        const postgres::Url url(database->url());
        node->id = node->lease.emplace(url, Address{"node"}, 1h).term().node;
        node->store = open_postgres_store(*node->lease, games());
      } else {
        node->id = *memory.nodes.insert(static_cast<NodeId>(memory.nodes.size() + 1)).first;
        node->store = std::make_unique<SharedMemoryStore>(memory, node->id);
      }
    }
  }

  void end_lease_of_a() {
    memory.nodes.erase(a.id);
    a.lease.reset();
    if (database) test::await_true([this] { return b.lease->renew().size() == 1; });
  }

  std::optional<test::Postgres> database;
  MemoryDatabase memory;
  Joined a;
  Joined b;
};

INSTANTIATE_TEST_SUITE_P(Each, SharedStores, testing::Values("postgres", "memory"),
                         [](const auto& each) { return each.param; });

TEST_P(SharedStores, FindMatchesAndRefuseOneThatClashes) {
  const RecordPtr old = record(1, Outcome{});
  save(*a.store, old);
  EXPECT_EQ(b.store->find(old->id)->node, a.id);
  EXPECT_FALSE(b.store->find(old->invite));
  EXPECT_FALSE(b.store->find(MatchId{9}));

  const RecordPtr rematch =
      changed(record(2), [&](MatchRecord& each) { each.rematch_of = old->id; });
  save(*b.store, rematch);
  save(*a.store, queued(3));
  EXPECT_EQ(a.store->find(old->id)->node, b.id) << "it must meet its rematch";
  EXPECT_EQ(a.store->find(rematch->invite)->match, rematch->id);
  EXPECT_EQ(a.store->find(old->players.x->token)->match, rematch->id) << "the one in play";

  for (const RecordPtr& clashing :
       {changed(record(4), [](MatchRecord& each) { each.serial = 2; }),
        changed(record(5), [&](MatchRecord& each) { each.invite = rematch->invite; })}) {
    EXPECT_THAT(a.store->save(std::vector<Save>{{clashing}, {record(6)}}, 100),
                ElementsAre(clashing->id));
  }
  EXPECT_EQ(a.store->load(rematch->id).record->serial, 2);

  save(*b.store, queued(7));
  EXPECT_EQ(b.store->find_queued(*queue_of(*queued(7)))->node, a.id);
  EXPECT_THAT(a.store->sweep({0, 2, {{6, {5}}}}).misplaced, IsEmpty());
  EXPECT_THAT(b.store->sweep({1, 2}).misplaced, ElementsAre(queued(7)->id));
  const std::vector<Report> page = newest(*b.store, false, 7, 2);
  ASSERT_EQ(page.size(), 2);
  EXPECT_EQ(page[0].spectators, 5);
  EXPECT_EQ(page[1].record->serial, 3);
  a.store->sweep({0, 2, {{3, {.is_abandoned = true}}}});
  EXPECT_EQ(newest(*b.store, false, 7, 2).at(1).record->serial, 2) << "its player has gone";
}

TEST_P(SharedStores, RankAndSearchLiveMatchesOfEveryNode) {
  const auto invited = [](Serial serial) {
    return changed(record(serial), [](MatchRecord& each) { each.players.o.reset(); });
  };
  b.store->read_new_rulings();  // From now on it writes terms, which the other leaves for later.
  for (const RecordPtr& each : {record(1), queued(2), invited(3), invited(4)}) save(*a.store, each);
  for (const RecordPtr& each : {queued(5), record(6, std::nullopt, false), invited(7)})
    save(*b.store, each);
  save(*b.store, changed(record(7), [](MatchRecord& each) { each.players.o->name = "Bob"; }));
  a.store->sweep({0, 2, {{4, {.spectators = 2, .is_abandoned = true}}}});

  const auto listed = [&](ListQuery query) {
    query.is_for_lobby = true;
    query.size = 9;
    PageMaker page(query);
    a.store->list(page);
    return serials(page.matches());
  };
  for (int round = 0; round < 2; ++round, b.store->index_some(9)) {
    EXPECT_THAT(listed({}), ElementsAre(7, 1, 5, 2, 3));
    EXPECT_THAT(listed({.before = {kOfTwo, 1}, .search = {"NN", "classic"}}), ElementsAre(5, 2, 3));
    EXPECT_THAT(listed({.only_waiting = true}), ElementsAre(5, 2));
    EXPECT_THAT(listed({.search = {"bo", ""}}), ElementsAre(7));
  }
  EXPECT_EQ(b.store->index_some(9), 0);
  EXPECT_EQ(newest(*b.store, false, 5, 1).at(0).spectators, 2) << "it is still in the plain list";
}

TEST_P(SharedStores, HandOverOnlyOnceALeaseHasEndedAndThenRefuseItsWrites) {
  const RecordPtr live = record(1);
  save(*a.store, live);
  save(*a.store, record(2, Outcome{}));
  EXPECT_THAT(b.store->sweep({0, 1}).adopted, IsEmpty());

  end_lease_of_a();
  EXPECT_EQ(b.store->find(live->id)->node, NodeId::kNone);
  EXPECT_THAT(a.store->sweep({0, 1}).adopted, IsEmpty());
  EXPECT_THAT(b.store->sweep({1, 2}).adopted, IsEmpty()) << "it is in the other share";
  EXPECT_THAT(serials(b.store->sweep({0, 2}).adopted), ElementsAre(1));
  EXPECT_THAT(b.store->sweep({0, 1}).adopted, IsEmpty());
  EXPECT_EQ(b.store->find(live->id)->node, b.id);

  const std::vector<Save> late{{record(1, Outcome{}), true, LoggedKey{0, 'a'}, 0}, {record(3)}};
  EXPECT_THAT([&] { a.store->save(late, 100); },
              ThrowsMessage<StoreError>(HasSubstr("lease has ended")));
  EXPECT_THAT(b.store->load(live->id).keys, IsEmpty());
  EXPECT_THAT(serials(b.store->read_index().live), ElementsAre(1));
}

class PostgresSchema : public testing::Test {
 protected:
  static std::vector<const char*> with_migration(const char* step) {
    std::vector<const char*> steps(postgres_migrations().begin(), postgres_migrations().end());
    steps.push_back(step);
    return steps;
  }

  test::Postgres database;
  const postgres::Url url{database.url()};
};

TEST_F(PostgresSchema, MigratesOnceWholeOrNotAtAllAndRefusesANewerFormat) {
  migrate(url);
  EXPECT_THROW(migrate(url, with_migration("DROP TABLE ttt_keys; NOT SQL")), StoreError);
  EXPECT_EQ(database.count("SELECT count(*) FROM ttt_keys"), 0);
  {
    std::vector<std::jthread> nodes(6);
    for (std::jthread& node : nodes) {
      node = std::jthread(
          [this] { EXPECT_NO_THROW(migrate(url, with_migration("CREATE TABLE later ()"))); });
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

TEST_F(PostgresSchema, StaysAtFormat1WhileANodeOfVersion01HoldsALease) {
  migrate(url, postgres_migrations().first(1));
  std::optional<postgres::Connection> old_node(std::in_place, postgres::Url(database.url()), 1min);
  old_node->execute(
      fmt::format("SELECT pg_advisory_lock({}, nextval('ttt_node_ids')::integer); "
                  "INSERT INTO ttt_nodes VALUES (1, 'old', now() + '1 hour')",
                  kSharedLockSpace));
  migrate(url);
  Lease lease(url, {"new"}, 1h);
  const auto store = open_postgres_store(lease, games());
  const Ruling ban{Ruling::Kind::kBan, 1, 2};
  EXPECT_EQ(lease.renew().size(), 2);
  EXPECT_EQ(
      database.sql(fmt::format("SELECT pg_try_advisory_lock_shared({}, 2)", kSharedLockSpace)), "f")
      << "or the old node would take the new one for dead";
  EXPECT_THAT(save(*store, record(1)), IsEmpty());
  EXPECT_THAT([&] { store->rule(ban, 0); },
              ThrowsMessage<StoreError>(HasSubstr("upgrade every node")));
  EXPECT_EQ(database.count("SELECT format FROM ttt_cluster"), 1);

  old_node.reset();
  test::await_true([&] { return lease.renew().size() == 1; });
  store->rule(ban, 0);
  EXPECT_THAT(store->read_new_rulings()->all(), ElementsAre(ban));
  EXPECT_FALSE(store->read_new_rulings());
}

TEST_F(PostgresSchema, ClustersInTwoSchemasDoNotMeet) {
  database.sql("CREATE SCHEMA other");
  const postgres::Url other(database.url() + "?options=-csearch_path%3Dother");
  migrate(url);
  migrate(other);
  std::optional<Lease> gone(std::in_place, url, Address{"gone"}, 1h);
  Lease stranger(other, {"stranger"}, 1h);
  ASSERT_EQ(stranger.term().node, gone->term().node);
  gone.reset();
  Lease heir(url, {"heir"}, 1h);
  test::await_true([&] { return heir.renew().size() == 1; });
  EXPECT_EQ(stranger.renew().size(), 1);
}

TEST_F(PostgresSchema, ANodeThatDiesInATransactionKeepsNoMatch) {
  migrate(url);
  Lease first(url, {"first"}, 1h);
  save(*open_postgres_store(first, games()), record(1));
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
  EXPECT_THAT(lease.renew(), ElementsAre(Member{lease.term().node, {"127.0.0.1", 7}}));
  database.sql("UPDATE ttt_nodes SET expires_at = now()");
  EXPECT_THROW(save(*open_postgres_store(lease, games()), record(1)), StoreError);
  EXPECT_THROW(lease.renew(), StoreError);
}

}  // namespace
}  // namespace ttt::server
