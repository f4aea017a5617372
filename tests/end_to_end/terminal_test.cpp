#include <filesystem>

#include "end_to_end/fixture.hpp"

namespace ttt::test {
namespace {

constexpr std::string_view kLeftTheScreen = "\x1B[?25h\x1B[?1049l";

class OnATerminal : public Programs {
 protected:
  void SetUp() override { start_server({"--store", "none"}); }

  static std::string invite_on(Process& host) {
    return host.await_out_line("ttt join ").substr(0, 6);
  }
};

TEST_F(OnATerminal, TwoPlayWithSingleKeysAndAgreeToARematch) {
  Process& ann = start({"ttt", "host", "--name", "ann"}, true);
  Process& bob = start({"ttt", "join", invite_on(ann), "--name", "bob"}, true);
  Process& spectator = pipe("", {"ttt", "watch"});
  ann.await_out("1 watching");
  bob.await_out("ann (X) to move");
  bob.type("9").await_out("It is not your turn");

  for (const char key : std::string_view("54317")) {
    Process& mover = key == '4' || key == '1' ? bob : ann;
    mover.await_out("Your turn");
    mover.type("\x1B[A\x1BOP\x1B[1;5C")
        .type({&key, 1})
        .await_out(key == '7' ? "You win" : "to move");
  }
  EXPECT_EQ(spectator.await_exit(), 0);
  EXPECT_EQ(spectator.out, classic_display("54317")) << "no arrow or early key got through";
  EXPECT_THAT(ann.out, HasSubstr("\x1B[1;31mX"));

  ann.type("r");
  bob.await_out("wins. ann (X) wants a rematch.");
  bob.type("r").await_out("Your turn");
  ann.await_out("1 won");
  ann.type("\x12y").await_out("you resigned");
  EXPECT_EQ(ann.type("q").await_exit(), 0);
  EXPECT_THAT(ann.out, EndsWith("result: X (quit)\r\n"));
  EXPECT_FALSE(ann.terminal_is_raw());
}

TEST_F(OnATerminal, ItRedrawsWhenResizedOrResumedAndHonoursNoColor) {
  environment.emplace_back("NO_COLOR=1");
  Process& host = start({"ttt", "host"}, true);
  host.await_out("Waiting for an opponent");
  host.resize(30, 100);
  host.await_out("\x1B[2J");
  // With no shell above it the kernel ignores the stop itself, so it resumes at once.
  host.type("\x1A").await_out(kLeftTheScreen);
  host.await_out("Waiting for an opponent");
  EXPECT_TRUE(host.terminal_is_raw());
  EXPECT_THAT(host.out, Not(testing::ContainsRegex("\x1B\\[[0-9;]*m")));
}

TEST_F(OnATerminal, ItIsRestoredAfterCtrlCASignalOrAnError) {
  const std::vector<std::pair<std::function<void(Process&)>, int>> endings{
      {[](Process& host) { host.type("\x03"); }, 130},
      {[](Process& host) { host.signal(SIGTERM); }, 128 + SIGTERM},
      {[](Process& host) { host.signal(SIGHUP); }, 128 + SIGHUP},
      {[this](Process& /*host*/) { stop_server(SIGTERM); }, 1}};
  for (const auto& [end, exit_code] : endings) {
    Process& host = start({"ttt", "host"}, true);
    host.await_out("Waiting for an opponent");
    EXPECT_TRUE(host.terminal_is_raw());
    end(host);
    EXPECT_EQ(host.await_exit(), exit_code);
    EXPECT_THAT(host.out, HasSubstr(kLeftTheScreen));
    EXPECT_FALSE(host.terminal_is_raw());
  }
}

TEST_F(OnATerminal, WatchFollowsOneMatchAfterAnother) {
  Process& follower = start({"ttt", "watch"}, true);
  for (int count = 0; count < 2; ++count) {
    follower.await_out("Waiting for a match to start");
    await_true([&] { return metric("ttt_channels") == 1; });
    follower.await_out(play_a_game());
    follower.await_out("(O) wins.");
  }
}

TEST_F(OnATerminal, AReplayStepsBothWays) {
  Process& replay = start({"ttt", "replay", play_a_game()}, true);
  replay.await_out("Step 0 of 6");
  replay.type("  ").await_out("(O) pressed '4'");
  replay.type("\x1B[D").await_out("Step 1 of 6");
  replay.type("\x1B[F").await_out("(O) wins.");
  EXPECT_EQ(replay.type("q").await_exit(), 0);
}

TEST_F(OnATerminal, APlayerWhoWaitsTooLongForAFirstMoveCallsTheMatchOff) {
  start_server({"--store", "none", "--grace", "200ms"});
  Process& ann = start({"ttt", "host", "--clock", "600"}, true);
  Process& bob = start({"ttt", "join", invite_on(ann)}, true);
  ann.await_out("to make a first move");
  bob.await_out("q call it off");
  bob.type("q").await_out("The match ended with no result");
}

TEST_F(OnATerminal, APasteIsNotPlayed) {
  Process& player = start({"ttt", "solo"}, true);
  player.await_out("\x1B[?2004h");
  player.type("\x1B[200~q\x1B[201~").await_out("What is pasted is not played.");
  player.type("\x14").await_out("To watch: ");
  player.type("q").await_out("Ctrl-T help");
  EXPECT_EQ(player.type("\x03").await_exit(), 130) << "neither q was played";
  EXPECT_THAT(player.out, HasSubstr("\x1B[?2004l"));
}

TEST_F(OnATerminal, TheDoorAsksForANameAndEndsAnIdleVisitWithTheReason) {
  Process& host = start({"ttt", "host"});
  environment.emplace_back("SSH_CONNECTION=127.0.0.1 1 127.0.0.1 22");
  const std::string page = "http://" + http_address;
  Process& idler = start({"ttt", "ssh-door", "--server", page, "--idle-time", "100ms"}, true);
  EXPECT_EQ(idler.await_exit(), 1);
  EXPECT_THAT(idler.out, AllOf(HasSubstr(kLeftTheScreen), EndsWith("the visit is over\r\n")));

  environment.push_back("SSH_ORIGINAL_COMMAND=join " + host.await_err_line("invite: "));
  Process& guest = start({"ttt", "ssh-door", "--server", page}, true);
  guest.await_out("Your name");
  guest.type("Priya\r").await_out("Priya (you)");
}

TEST_F(OnATerminal, AnUploadsWarningsAreShownBeforeItsMatch) {
  start_server({"--store", "none", "--uploads"});
  const std::string examples = TTT_SOURCE_DIR "/docs/examples/";
  std::filesystem::copy_file(examples + "nim.asm", directory.path("nim.asm"));
  std::filesystem::copy_file(examples + "nim.game", directory.path("nim.game.txt"));
  Process& host = start({"ttt", "host", "--program", directory.path("nim.asm")}, true);
  host.await_out("\x1B[?1049h");
  host.await_out("O may never get a turn");
  host.await_out("nim.game.txt is not used");
  host.type(" ").await_out("Waiting for an opponent");
}

TEST_F(OnATerminal, ResumeTakesTheLiveSeatAndDescribesSeveral) {
  const auto leave_a_seat = [&] {
    Process& player = pipe("", {"ttt", "solo"});
    EXPECT_EQ(player.await_exit(), 3);
    return player.await_err_line("match: ");
  };
  const std::string live = leave_a_seat();
  directory.write("state/ttt/seats/9.seat",
                  "format: 1 token: 'x' servers: '127.0.0.1:1' match: 'aaaaaaaaaaaa' seat: 'X'");
  Process& resumed = pipe("", {"ttt", "resume"});
  EXPECT_EQ(resumed.await_err_line("match: "), live);
  resumed.await_exit();

  leave_a_seat();
  Process& undecided = pipe("", {"ttt", "resume"});
  EXPECT_EQ(undecided.await_exit(), 1);
  EXPECT_THAT(undecided.err, AllOf(HasSubstr("s old: Your turn."), Not(HasSubstr("aaaa"))));
}

TEST_F(OnATerminal, ADumbOneGetsNoEscapeCode) {
  environment = {environment.front(), "TERM=dumb"};
  Process& player = start({"ttt", "solo"}, true);
  EXPECT_EQ(player.type("5\nq\n").await_exit(), 0);
  EXPECT_THAT(player.out, AllOf(HasSubstr("Which square?"), Not(HasSubstr("\x1B"))));
}

TEST_F(Programs, RawSendsEveryByteOfAPipe) {
  directory.write("games/echo.asm", ".ORIG x3000\nNEXT GETC\nOUT\nBR NEXT\n.END");
  directory.write("games/echo.game", "seats { name: 'X' } ignored_keys: ''");
  start_server({"--games", directory.path("games")});
  Process& player = pipe("a b\n", {"ttt", "host", "--game", "echo", "--raw"});
  EXPECT_EQ(player.await_exit(), 3);
  EXPECT_EQ(player.out, "a b\n");
}

TEST_F(Programs, Lc2TakesSingleKeysOnATerminalAndRestoresIt) {
  Process& run = start({"lc2", "run", "classic"}, true);
  run.await_out("X - Which square?");
  run.type("\x1B[A5").await_out("O - Which square?");
  EXPECT_EQ(run.type("\x03").await_exit(), 128 + SIGINT);
  std::erase(run.out, '\r');
  EXPECT_EQ(run.out, classic_display("5"));
  EXPECT_FALSE(run.terminal_is_raw());
}

}  // namespace
}  // namespace ttt::test
