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
        node->store = open_postgres_store(url, node->id, games());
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
  EXPECT_THAT(a.store->sweep({0, 2, {{6, 5}}}).misplaced, IsEmpty());
  EXPECT_THAT(b.store->sweep({1, 2}).misplaced, ElementsAre(queued(7)->id));
  const std::vector<Report> page = b.store->list_live(7, 2);
  ASSERT_EQ(page.size(), 2);
  EXPECT_EQ(page[0].spectators, 5);
  EXPECT_EQ(page[1].record->serial, 3);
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
  for (int count = 0; count < 3; ++count) EXPECT_THROW(Lease(url, {"node"}, 300ms), StoreError);
  test::await_true([&] {
    return database.count(
               "SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'ttt%'") == 1;
  });
  EXPECT_TRUE(postgres::Url::is_meant("host=db dbname=ttt"));
}

TEST_F(PostgresSchema, ADamagedMatchSpoilsNoOtherAndNoNode) {
  migrate(url);
  std::optional<Lease> gone(std::in_place, url, Address{"gone"}, 1h);
  open_postgres_store(url, gone->term().node, games())
      ->save(std::vector<Save>{{record(1)}, {record(2)}}, 100);
  gone.reset();
  database.sql("UPDATE ttt_matches SET record = 'nonsense' WHERE serial = 1");

  Lease lease(url, {"heir"}, 1h);
  test::await_true([&] { return lease.renew().size() == 1; });
  const auto store = open_postgres_store(url, lease.term().node, games());
  const Swept swept = store->sweep({.share = 0, .share_count = 1});
  EXPECT_THAT(serials(swept.adopted), ElementsAre(2));
  EXPECT_EQ(swept.unreadable, 1);
  EXPECT_EQ(store->list_live(100, 10).size(), 1);
  EXPECT_THAT([&] { store->load(record(1)->id); }, ThrowsMessage<StoreError>(HasSubstr("damaged")));
  EXPECT_FALSE(store->is_spent());
}

TEST_F(PostgresSchema, ALeaseThatRanOutIsUselessEvenIfNobodyHasNoticed) {
  migrate(url);
  Lease lease(url, {"0.0.0.0", 7}, 1h);
  EXPECT_THAT(lease.renew(), ElementsAre(Member{lease.term().node, {"127.0.0.1", 7}}));
  database.sql("UPDATE ttt_nodes SET expires_at = now()");
  EXPECT_THROW(save(*open_postgres_store(url, lease.term().node, games()), record(1)), StoreError);
  EXPECT_THROW(lease.renew(), StoreError);
}

}  // namespace
}  // namespace ttt::server
