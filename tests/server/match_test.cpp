#include "server/rig.hpp"

namespace ttt::server {
namespace {

using Matches = Rig;

TEST_F(Matches, EndAsTheGuestSays) {
  int count = 0;
  for (const auto& [keys, result] : {std::pair{"142576", "O (played)"},
                                     {"54317", "X (played)"},
                                     {"123789456", "draw (played)"},
                                     {"1z1q", "X (quit)"},
                                     {"q", "O (quit)"}}) {
    Client& x = host(std::to_string(++count));
    Client& o = join(x, std::to_string(++count));
    play(x, o, keys);
    for (Client* each : {&x, &o}) {
      EXPECT_EQ(each->view().display, classic_display(keys));
      EXPECT_EQ(each->result(), result);
    }
  }
}

TEST_F(Matches, AStepIsOneFrameForEachViewer) {
  auto [ann, bob] = start_match();
  const std::size_t before = bob.frames.size();
  ann.press('5');
  ASSERT_EQ(bob.frames.size(), before + 1);
  EXPECT_EQ(bob.frames.back().update().state().turn(), v1::SEAT_O);
}

TEST_F(Matches, EveryKeyIsAcceptedOrRefusedWithAReason) {
  Client& ann = host("ann");
  ann.press('5');
  Client& bob = join(ann, "bob");
  Client& spectator = watch(ann.match());
  bob.press('5');
  spectator.press('5', 1);
  ann.press('5', 2);
  ann.press('5', 0);
  ann.press(' ');
  ann.ask("key { number: 1 key: 256 }");
  ann.send("channel: 2 key { number: 1 key: 53 }");
  EXPECT_EQ(ann.view().display, classic_display("")) << "nothing was queued";
  play(ann, bob, "q");
  ann.press('5');

  EXPECT_THAT(bob.take_errors(), ElementsAre(v1::ERROR_CODE_NOT_YOUR_TURN));
  EXPECT_THAT(spectator.take_errors(), ElementsAre(v1::ERROR_CODE_NOT_SEATED));
  EXPECT_THAT(ann.take_errors(),
              ElementsAre(v1::ERROR_CODE_NOT_STARTED, v1::ERROR_CODE_KEY_OUT_OF_ORDER,
                          v1::ERROR_CODE_KEY_OUT_OF_ORDER, v1::ERROR_CODE_KEY_IGNORED,
                          v1::ERROR_CODE_BAD_REQUEST, v1::ERROR_CODE_UNKNOWN_CHANNEL,
                          v1::ERROR_CODE_MATCH_OVER));
  EXPECT_EQ(ann.last_error.key_number(), 2);
}

TEST_F(Matches, AKeySentTwiceIsAppliedOnce) {
  auto [ann, bob] = start_match();
  ann.post("channel: 1 key { number: 1 key: 122 }");
  ann.press('z', 1);
  const int updates = ann.view().updates;
  ann.press('z', 1);
  EXPECT_EQ(ann.view().updates, updates + 1) << "a late repeat is still answered";
  resume("ann", ann.match()).press('z', 1);
  EXPECT_EQ(bob.view().display, classic_display("z"));
}

TEST_F(Matches, ASpectatorJoiningAtAnyMomentEndsWithTheSameBytes) {
  Client& ann = host("ann");
  std::vector<Client*> spectators{&watch(ann.match())};
  Client& bob = join(ann, "bob");
  for (const char key : std::string_view("123789456")) {
    server.disk = Disk::kStalls;
    play(ann, bob, {&key, 1});
    spectators.push_back(&watch(ann.match()));
    server.disk = Disk::kWorks;
    spectators.push_back(&watch(ann.match()));
  }
  for (Client* spectator : spectators) {
    EXPECT_EQ(spectator->view().display, classic_display("123789456"));
  }
  pass(500ms);
  EXPECT_EQ(ann.view().state.spectators(), spectators.size());
}

TEST_F(Matches, EitherPlayerMayResignAtAnyTimeButNoSpectator) {
  auto [ann, bob] = start_match();
  EXPECT_THAT(watch(ann.match()).ask("resign {}").take_errors(),
              ElementsAre(v1::ERROR_CODE_NOT_SEATED));
  bob.ask("resign {}");
  EXPECT_EQ(ann.ask("resign {}").result(), "X (quit)");
  EXPECT_EQ(host("cy").ask("resign {}").result(), "none (quit)");
}

TEST_F(Matches, ResumingReplacesTheOldConnectionWhoseCloseChangesNothing) {
  auto [ann, bob] = start_match();
  play(ann, bob, "15");
  Client& again = resume("ann", ann.match(), ann.view().display.size());
  EXPECT_THAT(ann.take_errors(), ElementsAre(v1::ERROR_CODE_SEAT_RESUMED));
  EXPECT_EQ(again.player(v1::SEAT_X).next_key(), 2);
  ann.hang_up();
  pass(2 * limits.grace);
  again.press('9');
  EXPECT_FALSE(bob.player(v1::SEAT_X).away());
  EXPECT_EQ(bob.view().display, classic_display("159"));
}

TEST_F(Matches, AWrongTokenOrOffsetChangesNothing) {
  auto [ann, bob] = start_match();
  EXPECT_THAT(resume("eve", ann.match()).take_errors(), ElementsAre(v1::ERROR_CODE_WRONG_TOKEN));
  EXPECT_THAT(resume("ann", ann.match(), 9999).take_errors(),
              ElementsAre(v1::ERROR_CODE_BAD_OFFSET));
  ann.press('5');
  EXPECT_EQ(bob.view().display, classic_display("5"));
}

TEST_F(Matches, APlayerWhoStaysAwayForfeitsEvenIfTheOtherLeavesLater) {
  auto [ann, bob] = start_match();
  Client& spectator = watch(ann.match());
  play(ann, bob, "15");
  ann.hang_up();
  EXPECT_EQ(bob.player(v1::SEAT_X).forfeit_in_ms(), 60'000);
  pass(limits.grace - 1ms);
  bob.hang_up();
  EXPECT_EQ(spectator.result(), "");
  pass(1ms);
  EXPECT_EQ(spectator.result(), "O (abandoned)");
}

TEST_F(Matches, InvalidKeysDoNotStallAGame) {
  limits.keys_per_seat = 3;
  auto [ann, bob] = start_match();
  play(ann, bob, "19");
  pass(limits.idle_time - 1ms);
  ann.press('z');
  EXPECT_EQ(bob.result(), "");
  pass(1ms);
  EXPECT_EQ(bob.result(), "O (abandoned)");

  Client& cy = host("cy");
  Client& di = join(cy, "di");
  play(cy, di, "zzz");
  EXPECT_EQ(di.result(), "");
  cy.press('5');
  EXPECT_THAT(cy.take_errors(), ElementsAre(v1::ERROR_CODE_MATCH_OVER));
  EXPECT_EQ(di.result(), "O (abandoned)");
}

TEST_F(Matches, ClocksRunAfterTheFirstMovesAndGainOnlyByHandingOver) {
  Client& ann = host("ann", "clock { initial_ms: 10000 increment_ms: 2000 }");
  pass(1min);
  Client& bob = join(ann, "bob");
  play(ann, bob, "39");
  pass(3s);
  ann.press('z');
  EXPECT_EQ(bob.player(v1::SEAT_X).clock_ms(), 7000);
  pass(1s);
  ann.press('5');
  EXPECT_EQ(bob.player(v1::SEAT_X).clock_ms(), 8000);
  pass(9999ms);
  EXPECT_EQ(watch(ann.match()).player(v1::SEAT_O).clock_ms(), 1);
  server.set_time(server.now() + 1ms);
  bob.press('1');  // Too late, though no timer has said so yet.
  EXPECT_EQ(ann.result(), "X (clock)");
  EXPECT_EQ(ann.view().display, classic_display("39z5"));
}

TEST_F(Matches, StepsAreListedForReplay) {
  auto [ann, bob] = start_match();
  ann.press('5');
  pass(1500ms);
  bob.press('z');
  const v1::StepList steps =
      watch(ann.match()).ask("list_steps { first: 2 }").frames.back().step_list();
  EXPECT_EQ(steps.total(), 3);
  ASSERT_EQ(steps.steps_size(), 1);
  EXPECT_EQ(test::text_of(steps.steps(0)),
            fmt::format("display_end: {} seat: SEAT_O key: 122 thinking_ms: 1500",
                        classic_display("5z").size()));
}

using Guests = Rig;

TEST_F(Guests, TheLastPromptPicksTheSeatInAnyCaseAndWithNoneTheHolderKeepsIt) {
  add_game("odd", R"(GETC LEA R0, BOTH PUTS GETC GETC LEA R0, WON PUTS GETC
                     BOTH .STRINGZ "X - Which square? o - WHICH SQUARE?"
                     WON  .STRINGZ "O Wins!")");
  auto [ann, bob] = start_match("game: 'odd'");
  for (Client* mover : {&ann, &bob, &bob}) {
    EXPECT_EQ(ann.view().state.turn(), mover->view().opened.seat());
    mover->press('k');
  }
  EXPECT_EQ(ann.result(), "O (played)") << "though the machine waits instead of halting";
}

TEST_F(Guests, ARunawayEndsItsOwnMatchAndDelaysNoOther) {
  add_game("spin", "GETC\nSPIN BR SPIN");
  auto [ann, bob] = start_match("game: 'spin'");
  ann.press('k');
  Client& cy = host("cy");
  play(cy, join(cy, "di"), "54317");
  EXPECT_EQ(cy.result(), "X (played)");
  EXPECT_EQ(ann.result(), "");
  finish_slices();
  EXPECT_EQ(bob.result(), "none (fault)");
  EXPECT_THAT(bob.view().state.outcome().detail(),
              HasSubstr("10000000 instructions without asking for a key, at PC x3001"));
}

TEST_F(Guests, PrintingForEverOrHaltingSilentlyIsAFault) {
  add_game("chatty", "GETC\nAGAIN OUT\nBR AGAIN");
  add_game("mute", "GETC\nHALT");
  for (const auto& [game, detail] :
       {std::pair<std::string, std::string>{"chatty", "more than 32768 bytes"},
        {"mute", "halted without a result"}}) {
    Client& x = host(game + "x", "game: '" + game + "'");
    play(x, join(x, game + "o"), "k");
    finish_slices();
    EXPECT_EQ(x.result(), "none (fault)");
    EXPECT_THAT(x.view().state.outcome().detail(), HasSubstr(detail));
    EXPECT_EQ(watch(x.match()).view().display, x.view().display);
  }
}

TEST_F(Guests, AOneSeatGameStartsAtOnceAndNobodyForfeits) {
  add_game("alone", "GETC\nGETC\nHALT", "seats { name: 'O' } quit_keys: 'q'");
  Client& ann = host("ann", "game: 'alone'");
  ann.press('k');
  ann.hang_up();
  pass(1h);
  Client& again = resume("ann", ann.match());
  again.press('q');
  EXPECT_EQ(again.result(), "none (quit)");
}

using AReplay = Rig;

TEST_F(AReplay, ThatIsGivenUpChargesNoClockTwice) {
  start_match("clock { initial_ms: 9000 }");
  MatchState match(server.store.records().front(), {});
  for (int attempt = 0; attempt < 2; ++attempt) {
    match.unload();
    match.load(std::array{LoggedKey{500, '1'}, LoggedKey{500, '2'}, LoggedKey{2000, '5'}});
    match.run(UINT32_MAX, {});
  }
  v1::State state;
  match.describe(limits, {}, state);
  EXPECT_EQ(state.players(0).clock_ms(), 7000);
}

}  // namespace
}  // namespace ttt::server
