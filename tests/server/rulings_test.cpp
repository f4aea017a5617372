#include "server/rig.hpp"

namespace ttt::server {
namespace {

class Operator : public Rig {
 protected:
  void rule(const Ruling& ruling) {
    server.store.rule(ruling, server.settings.unix_microseconds());
    server.obey(*server.store.read_new_rulings());
    settle();
  }

  static Ruling on(Client& viewer, Ruling::Kind kind) {
    return Ruling::on(*parse_match_id(viewer.match()), kind);
  }
};

TEST_F(Operator, AnEndingOutlastsAFailedWriteAndACrash) {
  auto [ann, bob] = start_match();
  ann.press('5');
  server.disk = Disk::kFails;
  rule(on(ann, Ruling::Kind::kEnd));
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
  rule(on(ann, Ruling::Kind::kHide));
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
  rule({Ruling::Kind::kBan, 4, 6, server.settings.unix_microseconds() + 1'000'000});
  EXPECT_THAT(inside.take_errors(), ElementsAre(v1::ERROR_CODE_BANNED));
  EXPECT_FALSE(outside.is_closed());
  EXPECT_TRUE(connect({.network = 6, .is_exempt = true}).is_closed());
  pass(1s);
  EXPECT_FALSE(connect({.network = 6}).is_closed());
}

}  // namespace
}  // namespace ttt::server
