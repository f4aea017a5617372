// Shared items and actors, on one server. cluster_test.cpp has them across nodes.
#include "server/rig.hpp"
#include "server/tally.hpp"

namespace ttt::server {
namespace {

class Tallies : public Rig {
 protected:
  Tallies() { Tally::add_to(server.settings); }

  Id make_tally() {
    connect();
    Id made = Id::kNone;
    EXPECT_FALSE(
        server.shard(kLobbyShard).actors().create(Tally::kKind, {}, [&](Id id) { made = id; }));
    settle();
    return made;
  }

  // Returns X's seat.
  Client& make_match(Id reader, const std::string& name) {
    MatchRecord draft{.game = server.settings.games.at("classic"), .readers = {reader}};
    draft.players = {Player{.token = digest_of(fmt::format("{:~<16}", name))},
                     Player{.token = digest_of(fmt::format("{:~<16}", name + "-o"))}};
    const auto made = server.shard(kLobbyShard).lobby().create(draft, Payer::kServer);
    settle();
    return resume(name, to_string(std::get<MatchId>(made)));
  }

  static std::uint32_t count_at(Client& viewer) { return viewer.view().state.draws(); }
};

TEST_F(Tallies, ShowAResultOnlyOnceItAndTheirChangeAreStored) {
  const Id tally = make_tally();
  Client& viewer = watch(to_string(tally));
  Client& ann = make_match(tally, "ann");
  server.disk = Disk::kStalls;
  ann.ask("resign {}");
  EXPECT_EQ(count_at(viewer), 0);
  server.disk = Disk::kWorks;
  settle();
  EXPECT_EQ(count_at(viewer), 1);
  crash();
  EXPECT_EQ(count_at(watch(to_string(tally))), 1);
}

TEST_F(Tallies, CountAnEndingOnceThoughEveryReplyIsLostForAWhile) {
  const Id tally = make_tally();
  Client& viewer = watch(to_string(tally));
  Client& ann = make_match(tally, "ann");
  Client& cy = make_match(tally, "cy");
  server.disk = Disk::kLosesReplies;
  ann.ask("resign {}");
  cy.ask("key { number: 1 key: 113 }");
  pass(30s);
  server.disk = Disk::kWorks;
  pass(30s);
  EXPECT_EQ(ann.result(), "O (quit)");
  EXPECT_EQ(cy.result(), "") << "its key was refused";
  EXPECT_EQ(count_at(viewer), 1);
}

TEST_F(Tallies, AnswerARequestThatChangesThemOnlyOnceThatIsStored) {
  Client& viewer = watch(to_string(make_tally()));
  server.disk = Disk::kFails;
  viewer.ask("request: 1 peek { where: 'add' }").ask("request: 2 list_steps {}");
  pass(5s);
  EXPECT_EQ(std::ranges::count_if(viewer.frames, &v1::ServerFrame::has_step_list), 0);
  server.disk = Disk::kWorks;
  pass(1s);
  EXPECT_EQ(std::ranges::count_if(viewer.frames, &v1::ServerFrame::has_step_list), 2);
  EXPECT_EQ(count_at(viewer), 1);
  EXPECT_THAT(viewer.ask("inspect {}").ask("resign {}").take_errors(),
              ElementsAre(v1::ERROR_CODE_BAD_REQUEST, v1::ERROR_CODE_NOT_SEATED));
}

TEST_F(Tallies, LeaveMemoryOnceFinishedAndGoWithRetention) {
  const std::string tally = to_string(make_tally());
  watch(tally).ask("peek { where: 'add' }").ask("read_source { file: 99 }").hang_up();
  pass(1s);
  EXPECT_EQ(server.shard(kLobbyShard).actors().size(), 0);
  Client& later = watch(tally);
  EXPECT_EQ(count_at(later), 1);
  later.hang_up();
  pass(1s);
  server.store.remove_ended_before(kForEver, 9);
  EXPECT_THAT(watch(tally).take_errors(), ElementsAre(v1::ERROR_CODE_UNKNOWN_MATCH));
  EXPECT_THAT(watch("5" + tally.substr(1)).take_errors(),
              ElementsAre(v1::ERROR_CODE_UNKNOWN_MATCH));
}

TEST_F(Tallies, WorkWithNoStore) {
  server.settings.has_store = false;
  const Id tally = make_tally();
  Client& viewer = watch(to_string(tally));
  for (const char* name : {"ann", "bob", "cy"}) make_match(tally, name).press('q');
  EXPECT_EQ(count_at(viewer), 3);
}

TEST_F(Tallies, AreRefusedWithAReasonWhileAnOlderNodeRuns) {
  start_in_format(Format::kVersion02);
  const std::optional<Refusal> refusal =
      server.shard(kLobbyShard).actors().create(Tally::kKind, {}, {});
  ASSERT_TRUE(refusal);
  EXPECT_EQ(refusal->code, v1::ERROR_CODE_NEEDS_UPGRADE);
  EXPECT_THAT(refusal->message, HasSubstr("every node"));
}

using Shared = Rig;

TEST_F(Shared, ItemsHaveALimitButCanAlwaysBeRemoved) {
  connect();
  Shard& first = server.shard(kLobbyShard);
  std::vector<Item> items(SharedItems::kMost);
  for (std::size_t at = 0; at < items.size(); ++at) items[at] = {"Note", key_of(at), ""};
  const auto ignore = [](bool /*is_stored*/) {};
  EXPECT_TRUE(first.write_shared(items, ignore));
  EXPECT_FALSE(first.write_shared({{"Note", "one more", ""}}, ignore));
  EXPECT_TRUE(first.write_shared({items.front().removal()}, ignore));
  settle();
  EXPECT_EQ(server.shard(1).shared()->size(), SharedItems::kMost - 1);
}

}  // namespace
}  // namespace ttt::server
