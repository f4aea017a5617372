// Programs in seats, bots, and open seats.
#include "lc2/programs.hpp"

#include "lc2/files.hpp"
#include "server/rig.hpp"

namespace ttt::server {
namespace {

using testing::Not;

class SeatedProgram : public Rig {
 protected:
  SeatedProgram() { server.settings.takes_uploads = true; }

  // Lets a program think, and then waits out its pause.
  void let_it_move(Duration pause = 400ms) {
    finish_slices();
    pass(pause);
  }

  Client& against_upload(std::string_view source, std::string_view name = "ann",
                         Peer peer = {.is_exempt = true}) {
    constexpr std::size_t kPiece = 800;
    Client& client = connect(peer);
    for (std::size_t at = 0; at < source.size(); at += kPiece) {
      v1::ClientFrame frame;
      frame.mutable_upload()->set_file("mine.asm");
      frame.mutable_upload()->set_piece(std::string(source.substr(at, kPiece)));
      client.post(test::text_of(frame));
    }
    return client.ask(fmt::format("host {{ {} against: 'upload/mine' }}", as(name)));
  }

  v1::MatchList lobby_list() {
    return connect().send("list { waiting: true }").frames.back().match_list();
  }

  // It takes the first free square.
  const std::string_view starter = lc2::starter_player_source();
};

TEST_F(SeatedProgram, RepliesAfterAPauseAndItsKeysAreLogged) {
  Client& ann = host("ann", "against: 'hard'");
  EXPECT_EQ(ann.view().opened.invite(), "");
  EXPECT_EQ(ann.player(v1::SEAT_O).name(), "LC-2 hard");
  EXPECT_TRUE(ann.player(v1::SEAT_O).bot());
  EXPECT_FALSE(ann.player(v1::SEAT_O).away());
  ann.press('1');
  finish_slices();
  EXPECT_EQ(ann.view().display, classic_display("1"));
  pass(400ms);
  EXPECT_EQ(ann.view().display, classic_display("15"));  // No other reply holds the draw.
  const v1::StepList steps = ann.ask("list_steps {}").frames.back().step_list();
  EXPECT_EQ(steps.steps(2).seat(), v1::SEAT_O);
  EXPECT_EQ(steps.steps(2).key(), '5');
}

TEST_F(SeatedProgram, LeavesAServerWithNoStoreWhenItsMatchDoes) {
  server.settings.has_store = false;
  Client& ann = against_upload(starter);
  const auto programs_kept = [&, match = *parse_id(ann.match())] {
    std::size_t count = 0;
    server.shard(kLobbyShard)
        .outbox()
        .to_store(ReadItems{ItemsOfParent{match}, [&](const auto& all) { count = all->size(); }});
    pass(1s);
    return count;
  };
  pass(2min);
  EXPECT_EQ(programs_kept(), 1);
  ann.ask("resign {}").hang_up();
  pass(limits.recent_time + 2min);
  EXPECT_EQ(programs_kept(), 0);
}

TEST_F(SeatedProgram, ThinksAgainAfterACrashAndAfterAFailedWrite) {
  Client& ann = host("ann", "against: 'hard'");
  ann.press('1');
  const std::string match = ann.match();
  crash();
  Client& back = resume("ann", match);
  server.disk = Disk::kFails;
  let_it_move();
  EXPECT_EQ(back.view().display, classic_display("1"));
  server.disk = Disk::kWorks;
  let_it_move(2s);
  EXPECT_EQ(back.view().display, classic_display("15"));
}

TEST_F(SeatedProgram, NeverLosesByTheClockHoweverLongItWaitsForItsPayer) {
  limits.work_per_address = 1ms;
  Client& ann = connect({.network = 1});
  ann.ask(fmt::format("host {{ {} game: 'ultimate' against: 'hard' clock {{ initial_ms: 1000 }} }}",
                      as("ann")));
  ann.press('5');
  ann.press('5');
  int seconds = 0;
  for (; ann.view().state.turn() == v1::SEAT_O; ++seconds) let_it_move(1s);
  EXPECT_GT(seconds, 4) << "its thinking is charged to the address";
  EXPECT_EQ(ann.result(), "");
  EXPECT_EQ(ann.player(v1::SEAT_O).clock_ms(), 1000);
}

TEST_F(SeatedProgram, PlaysAnotherWithNobodyThereAndAfterARestart) {
  Client& starter_of_it = host("ann", "game: 'ultimate' player: 'easy' against: 'medium'");
  EXPECT_EQ(starter_of_it.view().opened.seat(), v1::SEAT_UNSPECIFIED);
  const std::string match = starter_of_it.match();
  let_it_move(900ms);
  EXPECT_EQ(starter_of_it.player(v1::SEAT_X).next_key(), 1);
  pass(100ms);
  EXPECT_EQ(starter_of_it.player(v1::SEAT_X).next_key(), 3) << "a board, and then a square";
  crash();
  for (int move = 0; move < 82; ++move) let_it_move(1s);
  EXPECT_EQ(server.counters().live_matches, 0);
  Client& spectator = watch(match);
  finish_slices();
  EXPECT_THAT(spectator.result(), HasSubstr("(played)"));
}

TEST_F(SeatedProgram, OfOnesOwnIsStoredAndTakesARematchButIsServedToNobody) {
  Client& ann = against_upload(starter);
  EXPECT_EQ(ann.player(v1::SEAT_O).name(), "mine");
  EXPECT_FALSE(ann.view().opened.has_seed());
  const std::string match = ann.match();
  EXPECT_EQ(ann.ask("read_source {}").frames.back().source_piece().files(), 0);
  EXPECT_THAT(ann.ask("read_program {}").frames.back().program_piece().piece(),
              testing::AllOf(HasSubstr("EVALBOARD"), Not(HasSubstr("CHOOSE"))));
  crash();
  Client& back = resume("ann", match);
  for (const char key : {'7', '8', '9'}) {
    back.press(key);
    let_it_move();
  }
  EXPECT_EQ(back.view().display, classic_display("71829"));

  crash();
  const std::string rematch = resume("ann", match).ask("rematch {}").view().state.rematch();
  crash();
  Client& again = resume("ann", rematch);
  let_it_move();
  EXPECT_EQ(again.view().opened.seat(), v1::SEAT_O);
  EXPECT_EQ(again.view().display, classic_display("1"));
}

TEST_F(SeatedProgram, ForfeitsWithAReason) {
  Client& ann = against_upload(".ORIG x3000\nL BR L\n.END");
  ann.press('5');
  let_it_move();
  EXPECT_EQ(ann.result(), "X (abandoned)");
  EXPECT_EQ(ann.view().state.outcome().detail(),
            "O's program ran 5000000 instructions with no answer");
  const std::string match = ann.match();
  crash();
  EXPECT_EQ(watch(match).result(), "X (abandoned)");
}

TEST_F(SeatedProgram, OfOnesOwnCountsTowardsTheAddressesMemory) {
  limits.mib_per_address = 2;
  int seated = 0;
  for (int count = 0; count < 12; ++count)
    seated += against_upload(starter, std::to_string(count), {.network = 1}).take_errors().empty()
                  ? 1
                  : 0;
  EXPECT_GT(seated, 0);
  EXPECT_LT(seated, 8);
}

TEST_F(SeatedProgram, IsRefusedWithTheCause) {
  add_game("plain", "GETC\nHALT");
  server.settings.takes_uploads = false;
  for (const auto& [fields, cause] :
       std::map<std::string, std::string>{{"against: 'harder'", "it has: easy medium hard"},
                                          {"against: 'easy' game: 'solo'", "a game of two"},
                                          {"against: 'easy' game: 'plain'", "describes its board"},
                                          {"against: 'upload/mine'", "--uploads"},
                                          {"player: 'easy'", "against another"},
                                          {"open: true private: true", "must be public"}}) {
    EXPECT_THAT(host("ann", fields).last_error.message(), HasSubstr(cause)) << fields;
  }
}

TEST_F(SeatedProgram, WaitsForTheClustersFormat) {
  start_in_format(Format::kVersion02);
  for (const char* fields : {"against: 'easy'", "bot: true", "open: true"})
    EXPECT_THAT(host("ann", fields).take_errors(), ElementsAre(v1::ERROR_CODE_NEEDS_UPGRADE));
}

using Bots = SeatedProgram;

TEST_F(Bots, ArePairedOnlyWithBotsButCanBePicked) {
  const auto ask_to_play = [&](const char* name, bool is_bot) -> Client& {
    return connect().ask(fmt::format("play {{ {} bot: {} }}", as(name), is_bot));
  };
  Client& bot = ask_to_play("bot", true);
  Client& ann = ask_to_play("ann", false);
  EXPECT_EQ(ask_to_play("bob", false).match(), ann.match());
  EXPECT_EQ(ask_to_play("other", true).match(), bot.match());

  Client& third = ask_to_play("third", true);
  const v1::MatchList list = lobby_list();
  ASSERT_EQ(list.matches_size(), 1);
  EXPECT_TRUE(list.matches(0).x_bot());
  EXPECT_FALSE(list.matches(0).can_be_joined());
  Client& cy =
      connect().ask(fmt::format("join {{ {} invite: '{}' }}", as("cy"), list.matches(0).invite()));
  EXPECT_EQ(cy.match(), third.match());
  EXPECT_TRUE(cy.player(v1::SEAT_X).bot());
  EXPECT_FALSE(cy.player(v1::SEAT_O).bot());
}

TEST_F(Bots, AreLabelledFromWhenTheyResumeASeat) {
  const std::string match = start_match().first.match();
  connect().ask(fmt::format("resume {{ {} match: '{}' bot: true }}",
                            as("ann").substr(0, as("ann").find("name")), match));
  crash();
  EXPECT_TRUE(watch(match).player(v1::SEAT_X).bot());
}

TEST_F(Bots, OpenSeatsShowOnlyWhileTheirHostIsThere) {
  host("bob");
  Client& ann = host("ann", "open: true");
  EXPECT_NE(connect().ask(fmt::format("play {{ {} }}", as("cy"))).match(), ann.match());
  EXPECT_EQ(lobby_list().matches(1).invite(), ann.view().opened.invite());
  ann.hang_up();
  EXPECT_EQ(lobby_list().matches_size(), 1);
  EXPECT_THAT(join(ann, "di").last_error.message(), HasSubstr("has left"));
  pass(limits.grace);
  EXPECT_EQ(watch(ann.match()).result(), "none (abandoned)");
}

}  // namespace
}  // namespace ttt::server
