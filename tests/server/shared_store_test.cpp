#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "postgres/lease.hpp"
#include "postgres/migrate.hpp"
#include "postgres/postgres_store.hpp"
#include "server/records.hpp"
#include "server/shared_memory_store.hpp"
#include "server/used_database.hpp"
#include "support/node.hpp"
#include "support/postgres.hpp"

namespace ttt::server {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

RecordPtr queued(Serial serial) {
  return changed(record(serial), [](MatchRecord& each) {
    each.invite = Invite::kNone;
    each.players.o.reset();
  });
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
    if (GetParam() == "used_postgres") migrate_used(database.emplace());
    for (Joined* node : {&a, &b}) {
      if (database) {
        const postgres::Url url(database->url());
        node->id = node->lease.emplace(url, Address{"node"}, 1h).identity().node;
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

INSTANTIATE_TEST_SUITE_P(Each, SharedStores, testing::Values("postgres", "used_postgres", "memory"),
                         [](const auto& each) { return each.param; });

TEST_P(SharedStores, FindMatchesAndRefuseOneThatClashes) {
  const RecordPtr old = record(1, Outcome{});
  save_one(*a.store, old);
  EXPECT_EQ(b.store->find(old->id)->node, a.id);
  EXPECT_FALSE(b.store->find(old->invite));
  EXPECT_FALSE(b.store->find(MatchId{9}));

  const RecordPtr rematch =
      changed(record(2), [&](MatchRecord& each) { each.rematch_of = old->id; });
  save_one(*b.store, rematch);
  save_one(*a.store, queued(3));
  EXPECT_EQ(a.store->find(old->id)->node, b.id) << "it must meet its rematch";
  EXPECT_EQ(a.store->find(rematch->invite)->id, rematch->id);
  EXPECT_EQ(a.store->find(old->players.x->token)->id, rematch->id) << "the one in play";

  for (const RecordPtr& clashing :
       {changed(record(4), [](MatchRecord& each) { each.serial = 2; }),
        changed(record(5), [&](MatchRecord& each) { each.invite = rematch->invite; })}) {
    EXPECT_THAT(a.store->save(std::vector<Save>{{clashing}, {record(6)}}, 100),
                ElementsAre(clashing->id));
  }
  EXPECT_EQ(a.store->load(rematch->id).record->serial, 2);

  save_one(*b.store, queued(7));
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
  for (const RecordPtr& each : {record(1), queued(2), invited(3), invited(4)})
    save_one(*a.store, each);
  for (const RecordPtr& each : {queued(5), record(6, std::nullopt, false), invited(7)})
    save_one(*b.store, each);
  save_one(*b.store, changed(record(7), [](MatchRecord& each) { each.players.o->name = "Bob"; }));
  a.store->sweep({0, 2, {{4, {.spectators = 2, .is_abandoned = true}}}});

  // As after an import.
  if (database) database->sql("UPDATE ttt_matches SET terms = NULL WHERE serial < 5");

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
  save_one(*a.store, live);
  save_one(*a.store, record(2, Outcome{}));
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

TEST_P(SharedStores, HandOverActorsAndSayWhoHasResultsAndWhatIsShared) {
  const Id actor = actor_id_from(ActorKind{15}, 2 << 4);
  Item head = Item::of(key_of(actor), items::Actor());
  head.parent = actor;
  head.scope = Item::Scope::kOwned;
  Item result = Item::of("any", items::Result());
  result.parent = actor;
  const Item note{"Note", "", "hello", Item::Scope::kShared};
  save_items(*a.store, {head});
  EXPECT_EQ(b.store->find(actor)->node, a.id);
  EXPECT_THAT(a.store->sweep({0, 1}).actors, IsEmpty());
  EXPECT_FALSE(a.store->sweep({0, 1}).shared);

  save_items(*b.store, {result, note});
  EXPECT_THAT(b.store->sweep({0, 1}).actors, IsEmpty());
  const Swept swept = a.store->sweep({0, 1});
  EXPECT_THAT(swept.actors, ElementsAre(actor));
  EXPECT_THAT(swept.shared.value(), ElementsAre(note));
  EXPECT_EQ(swept.format, kNewestFormat);
  save_items(*a.store, {result.removal(), note.removal()});

  end_lease_of_a();
  EXPECT_THAT(b.store->sweep({1, 2}).shared.value(), IsEmpty());
  EXPECT_EQ(b.store->find(actor)->node, NodeId::kNone) << "it is in the other share";
  EXPECT_THAT(b.store->sweep({0, 2}).actors, ElementsAre(actor)) << "though its node had no match";
  EXPECT_EQ(b.store->find(actor)->node, b.id);
  EXPECT_THROW(save_items(*a.store, {note}), StoreError);
  EXPECT_THAT(read_starting_state(*b.store).shared, IsEmpty());
}

}  // namespace
}  // namespace ttt::server
