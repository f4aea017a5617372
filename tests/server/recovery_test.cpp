#include "server/rig.hpp"

namespace ttt::server {
namespace {

using Recovery = Rig;
using enum Disk;

TEST_F(Recovery, NobodySeesAnythingBeforeItIsCommitted) {
  auto [ann, bob] = start_match();
  Client& spectator = watch(ann.match());
  server.disk = kStalls;
  ann.press('5');
  Client& cy = host("cy");
  for (Client* each : {&ann, &bob, &spectator}) {
    EXPECT_EQ(each->view().display, classic_display(""));
  }
  EXPECT_THAT(cy.match(), IsEmpty());
  EXPECT_EQ(connect().send("list {}").frames.back().match_list().matches_size(), 1);
  server.disk = kWorks;
  settle();
  EXPECT_EQ(spectator.view().display, classic_display("5"));
}

TEST_F(Recovery, MatchesAndInvitesComeBackAndDowntimeIsChargedToNobody) {
  auto [ann, bob] = start_match("clock { initial_ms: 10000 }");
  Client& cy = host("cy");
  play(ann, bob, "54");
  pass(2s);
  ann.press('3');
  pass(1s);
  crash(48h);
  EXPECT_EQ(server.counters().guest_instructions, 0) << "a machine is rebuilt only when needed";
  EXPECT_EQ(server.counters().timers, 2);

  Client& ann_again = resume("ann", ann.match());
  pass(30s);
  Client& bob_again = resume("bob", "");
  EXPECT_EQ(bob_again.player(v1::SEAT_X).clock_ms(), 8000);
  EXPECT_EQ(bob_again.player(v1::SEAT_O).clock_ms(), 10'000);
  play(ann_again, bob_again, "17");
  EXPECT_EQ(bob_again.view().display, classic_display("54317"));
  EXPECT_EQ(join(cy, "di").match(), cy.match());
  EXPECT_THAT(join(ann, "eve").take_errors(), ElementsAre(v1::ERROR_CODE_INVITE_USED));
}

TEST_F(Recovery, APlayerKeptWaitingByASlowCommitDoesNotForfeit) {
  auto [ann, bob] = start_match();
  bob.hang_up();
  server.disk = kStalls;
  ann.press('5');
  Client& bob_again = resume("bob", bob.match());
  pass(2 * limits.grace);
  server.disk = kWorks;
  settle();
  EXPECT_EQ(bob_again.view().state.turn(), v1::SEAT_O);
}

TEST_F(Recovery, GracePeriodsStartAtTheRestart) {
  auto [ann, bob] = start_match();
  Client& cy = host("cy");
  play(cy, join(cy, "di"), "15");
  play(ann, bob, "15");
  crash(1h);
  Client& bob_again = resume("bob", bob.match());
  EXPECT_TRUE(bob_again.player(v1::SEAT_X).reconnecting());
  pass(limits.grace);
  EXPECT_EQ(bob_again.result(), "O (abandoned)");
  EXPECT_EQ(watch(cy.match()).result(), "none (abandoned)");
}

TEST_F(Recovery, AnEndingThatWasShownButNotYetMarkedStands) {
  auto [ann, bob] = start_match();
  play(ann, bob, "5431");
  const Loaded before = server.store.load(*parse_match_id(ann.match()));
  ann.press('7');
  server.store.forget_ending(before.record);
  crash();
  pass(limits.grace);
  EXPECT_THAT(server.store.read_index().live, IsEmpty());
  EXPECT_EQ(watch(ann.match()).result(), "X (played)");
}

TEST_F(Recovery, AMatchKeepsTheProgramItStartedWith) {
  auto [ann, bob] = start_match();
  ann.press('5');
  add_game("classic", "HALT");
  crash();
  resume("bob", bob.match()).press('1');
  EXPECT_EQ(watch(ann.match()).view().display, classic_display("51"));
}

TEST_F(Recovery, ARematchIsFoundAgainByThePlayerWhoMissedTheNews) {
  auto [ann, bob] = start_match();
  play(ann, bob, "q");
  ann.ask("rematch {}");
  const std::string next = bob.ask("rematch {}").view().state.rematch();
  crash();
  EXPECT_EQ(resume("ann", ann.match()).ask("rematch {}").view().state.rematch(), next);
}

TEST_F(Recovery, AFinishedMatchStillLeadsToItsFinishedRematch) {
  auto [ann, bob] = start_match();
  ann.ask("resign {}").ask("rematch {}");
  const std::string next = bob.ask("rematch {}").view().state.rematch();
  resume("ann", next).ask("resign {}");
  crash();
  EXPECT_EQ(watch(ann.match()).view().state.rematch(), next);
}

TEST_F(Recovery, OnAFailingDiskMovesAreRefusedAndNobodyForfeits) {
  auto [ann, bob] = start_match("clock { initial_ms: 10000 }");
  Client& cy = host("cy");
  play(ann, bob, "54");
  server.disk = kFails;
  ann.press('3');
  bob.ask("resign {}");
  for (Client* each : {&ann, &bob, &host("di"), &join(cy, "eve")}) {
    EXPECT_THAT(each->take_errors(), ElementsAre(v1::ERROR_CODE_STORE_UNAVAILABLE));
    EXPECT_TRUE(each->last_error.retry());
  }
  pass(1h);
  server.disk = kWorks;
  play(ann, bob, "317");
  EXPECT_EQ(bob.result(), "X (played)");
  EXPECT_EQ(join(cy, "fay").match(), cy.match());
}

TEST_F(Recovery, AnEndingThatWasReportedLostButLandedStands) {
  for (const bool tries_to_play_on : {true, false}) {
    Client& x = host(tries_to_play_on ? "ann" : "amy");
    Client& o = join(x, tries_to_play_on ? "bob" : "bea");
    server.disk = kLosesReplies;
    o.ask("resign {}");
    server.disk = kWorks;
    if (tries_to_play_on) {
      x.press('5');
      EXPECT_THAT(x.take_errors(), ElementsAre(v1::ERROR_CODE_MATCH_OVER));
    } else {
      pass(1s);
    }
    EXPECT_EQ(x.result(), "X (quit)");
    EXPECT_EQ(x.view().display, classic_display(""));
  }
}

TEST_F(Recovery, AKeyReportedLostNeverOverridesWhatWasShownLater) {
  auto [ann, bob] = start_match();
  ann.press('5');
  server.disk = kLosesReplies;
  bob.press('1');
  server.disk = kWorks;
  bob.ask("resign {}");
  crash();
  EXPECT_EQ(watch(ann.match()).view().display, classic_display("5"));
}

TEST_F(Recovery, ARequestFromALinkThatWasGivenUpCannotTakeTheSeat) {
  auto [ann, bob] = start_match();
  const std::string resume = fmt::format("resume {{ token: '{:~<16}' }}", "ann");
  Client& older = connect_silently().send("hello { version: 1 client: 7 attempt: 1 }");
  Client& newer = connect_silently().send("hello { version: 1 client: 7 attempt: 2 }").ask(resume);
  EXPECT_THAT(older.ask(resume).take_errors(), ElementsAre(v1::ERROR_CODE_SEAT_RESUMED));
  newer.press('5');
  EXPECT_EQ(bob.view().display, classic_display("5"));
}

TEST_F(Recovery, EveryoneAtAMatchIsToldWhyPlayWaits) {
  auto [ann, bob] = start_match();
  server.disk = kFails;
  ann.press('5');
  EXPECT_TRUE(bob.view().state.store_failing());
  server.disk = kWorks;
  ann.press('5');
  EXPECT_FALSE(bob.view().state.store_failing());

  server.disk = kFails;
  bob.press('1');
  server.disk = kWorks;
  pass(1s);
  EXPECT_FALSE(ann.view().state.store_failing()) << "though nobody has tried again";
}

TEST_F(Recovery, TwoWhoComeBackToTheQueueAtOnceAreStillPaired) {
  const auto play_as = [](const char* name) { return fmt::format("play {{ {} }}", as(name)); };
  for (const char* name : {"ann", "bob"}) connect().ask(play_as(name)).hang_up();
  Client& ann = connect();
  connect();  // So that both are on one shard, and are read in one turn.
  Client& bob = connect();
  ann.post("channel: 1 " + play_as("ann"));
  bob.ask(play_as("bob"));
  Client& moved = ann.last_error.retry() ? ann : bob;
  ASSERT_THAT(moved.take_errors(), ElementsAre(v1::ERROR_CODE_MATCH_MOVING));
  moved.ask(play_as(&moved == &ann ? "ann" : "bob"));
  EXPECT_EQ(ann.view().state.phase(), v1::PHASE_PLAYING);
  EXPECT_EQ(ann.match(), bob.match());
}

}  // namespace
}  // namespace ttt::server
