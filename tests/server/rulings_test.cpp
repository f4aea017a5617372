#include "model/rulings.hpp"

#include "server/rig.hpp"

namespace ttt::server {
namespace {

class Operator : public Rig {
 protected:
  // Returns whether it was stored.
  bool rule(const Item& ruling) {
    const auto is_stored = std::make_shared<bool>();
    server.shard(kLobbyShard).write_shared({ruling}, [is_stored](bool is) { *is_stored = is; });
    settle();
    return *is_stored;
  }

  static MatchId match_of(Client& viewer) { return *parse_match_id(viewer.match()); }
};

TEST_F(Operator, AnEndingOutlastsAFailedWriteAndACrash) {
  auto [ann, bob] = start_match();
  ann.press('5');
  server.store.save(std::vector<Save>{{.items = {ruling_to_end(match_of(ann))}}}, 0);
  server.disk = Disk::kFails;
  rule(ruling_to_end(match_of(ann)));
  EXPECT_EQ(bob.result(), "");
  server.disk = Disk::kWorks;
  crash();
  EXPECT_EQ(server.counters().live_matches, 0);
  Client& back = resume("bob", ann.match());
  EXPECT_EQ(back.result(), "none (abandoned)");
  EXPECT_THAT(back.view().state.outcome().detail(), HasSubstr("operator"));
  EXPECT_EQ(back.view().display, classic_display("5"));
}

TEST_F(Operator, AHiddenMatchShowsNoNameEvenOfALaterPlayerOrInARematch) {
  Client& ann = host("ann");
  rule(ruling_to_hide(match_of(ann)));
  ann.frames.clear();
  Client& bob = join(ann, "bob");
  ann.ask("resign {}").ask("rematch {}");
  Client& again = resume("bob", bob.ask("rematch {}").view().state.rematch());
  for (const Client* each : {&ann, &bob, &again}) {
    for (const v1::ServerFrame& frame : each->frames) {
      for (const v1::Player& player : frame.update().state().players())
        EXPECT_EQ(player.name(), "");
    }
  }
  EXPECT_EQ(again.view().state.players_size(), 2);
  for (const char* request : {"list {}", "list { finished: true }"}) {
    EXPECT_EQ(bob.send(request).frames.back().match_list().matches_size(), 0);
  }
}

TEST_F(Operator, ABanClosesAndRefusesItsNetworksUntilItRunsOut) {
  Client& inside = connect({.network = 5});
  const Client& outside = connect({.network = 7});
  EXPECT_TRUE(rule(ruling_to_ban({4, 6, server.settings.unix_microseconds() + 1'000'000})));
  EXPECT_THAT(inside.take_errors(), ElementsAre(v1::ERROR_CODE_BANNED));
  EXPECT_FALSE(outside.is_closed());
  EXPECT_TRUE(connect({.network = 6, .is_exempt = true}).is_closed());
  pass(1s);
  EXPECT_FALSE(connect({.network = 6}).is_closed());
}

TEST_F(Operator, ABanHoldsAtOnceOnAFailingDiskAndIsStoredLater) {
  const Client& inside = connect({.network = 5});
  server.disk = Disk::kFails;
  EXPECT_FALSE(rule(ruling_to_ban({5, 5})));
  EXPECT_TRUE(inside.is_closed());
  pass(1min);
  server.disk = Disk::kWorks;
  pass(1s);
  crash();
  EXPECT_TRUE(connect({.network = 5}).is_closed());
}

TEST_F(Operator, AFinishedMatchThatIsHiddenLeavesTheListsAndItsRulingGoesWithIt) {
  auto [ann, bob] = start_match();
  ann.press('q');
  rule(ruling_to_hide(match_of(ann)));
  crash();
  for (const char* request : {"list { finished: true }", "list { finished: true search: 'ann' }"}) {
    EXPECT_EQ(connect().send(request).frames.back().match_list().matches_size(), 0);
  }
  server.store.remove_ended_before(kForEver, 1);
  pass(1min);
  EXPECT_EQ(server.shard(1).shared()->size(), 0);
}

}  // namespace
}  // namespace ttt::server
