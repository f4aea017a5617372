// Players, as `ttt` and `lc2` run them.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "end_to_end/fixture.hpp"

namespace ttt::test {
namespace {

class Players : public Programs {
 protected:
  std::string script(const std::string& name, const std::string& text) {
    directory.write(name, text);
    return "exec:sh '" + directory.path(name) + "'";
  }

  std::string starter() {
    directory.write("my bot.asm", output_of({"lc2", "starter", "--player"}));
    return directory.path("my bot.asm");
  }

  const std::string python = "exec:" TTT_SOURCE_DIR "/docs/examples/bot.py";
};

TEST_F(Players, PlayTheServersFromAFileAndFromPython) {
  start_server({"--store", "none", "--uploads"});
  Process& own = start({"ttt", "play", "--against", starter(), "--player", starter()});
  EXPECT_EQ(own.await_exit(), 0) << own.err;
  EXPECT_THAT(own.out, HasSubstr(classic_display("1234567")));
  Process& bot =
      start({"ttt", "play", "--game", "ultimate", "--against", "medium", "--player", python});
  EXPECT_EQ(bot.await_exit(), 0) << bot.err;
  EXPECT_THAT(bot.err, HasSubstr("played"));
  EXPECT_THAT(
      output_of({"ttt", "list"}),
      AllOf(HasSubstr("ada [bot]"), HasSubstr("LC-2 medium [bot]"), HasSubstr("my bot [bot]")));
}

TEST_F(Players, KeepASeatOpenMatchAfterMatch) {
  start_server({"--store", "none"});
  Process& bot = start({"ttt", "host", "--open", "--repeat", "--player", "hard"});
  for (int round = 0; round < 2; ++round) {
    const std::string invite = bot.await_err_line("invite: ");
    EXPECT_THAT(output_of({"ttt", "list", "--live"}), HasSubstr("open: ttt join " + invite));
    bot.err.clear();
    EXPECT_THAT(pipe("2 3 4 5 6 7 8 9", {"ttt", "join", invite}).await_err_line("result: "),
                StartsWith("X"));
  }
}

TEST_F(Players, TakeOverASeatWithTheMovesSoFar) {
  start_server({"--store", "none"});
  EXPECT_EQ(pipe("1", {"ttt", "play", "--against", "hard"}).await_exit(), 3);
  Process& bot =
      start({"ttt", "resume", "--player", script("echo", "read l; echo $l >&2; echo 5")});
  EXPECT_EQ(bot.await_exit(), 1);
  EXPECT_THAT(bot.err, AllOf(HasSubstr("\nX X...O.... 1 5\n"),
                             HasSubstr("the player answered 5, which cannot be played")));
  EXPECT_THAT(output_of({"ttt", "list"}), AllOf(HasSubstr("ada [bot]"), HasSubstr("O won")));
}

TEST_F(Players, AreRefusedBeforeASeatIsTaken) {
  start_server({"--store", "none"});
  expect_failure({"ttt", "play", "--player", "exec:./no_such_bot"}, "cannot run ./no_such_bot");
  expect_failure({"ttt", "play", "--player", "hardest"}, "there is no file hardest");
  expect_failure({"ttt", "play", "--against", "exec:true"}, "a server runs only", 2);
  expect_failure({"ttt", "play", "--against", starter()}, "--uploads");
  EXPECT_EQ(metric("ttt_matches_started_total"), 0);
  expect_failure({"ttt", "resume"}, "there is no seat");
}

TEST_F(Players, DuelTheSameWayForTheSameSeed) {
  const auto duel = [&](const char* seed) {
    return output_of(
        {"lc2", "duel", "vanish", "medium", "medium", "--games", "60", "--seed", seed, "--json"});
  };
  const auto result = nlohmann::json::parse(duel("7"));
  EXPECT_EQ(result["wins"].get<int>() + result["draws"].get<int>() + result["losses"].get<int>(),
            60);
  EXPECT_EQ(duel("7"), duel("7"));
  EXPECT_NE(duel("7"), duel("8"));
  const std::string nim = TTT_SOURCE_DIR "/docs/examples/nim.asm";
  EXPECT_THAT(output_of({"lc2", "duel", nim, starter(), "easy"}), HasSubstr("95% interval"));
  expect_failure({"lc2", "duel", "solo", "easy", "easy"}, "two seats and a board");
}

TEST_F(Players, ForfeitADuelByEndingOrStallingOrAnsweringWrongly) {
  const auto duel = [&](const std::string& player) {
    return output_of(
        {"lc2", "duel", "classic", player, "hard", "--games", "1", "--move-time", "0.2"});
  };
  EXPECT_THAT(duel("exec:true"),
              AllOf(HasSubstr("ended before the match did"), HasSubstr("1 lost")));
  EXPECT_THAT(duel(script("mute", "read a; read b")), HasSubstr("gave no answer in 0.2 s"));
  EXPECT_THAT(duel("exec:yes 1"), HasSubstr("it was given: X X...O.... 1 5\n"));

  directory.write(
      "one.asm",
      ".ORIG x3000\nLD R0, RANDSEED\nLD R0, ONE\nOUT\nHALT\nONE .FILL x31\nRANDSEED .FILL 0\n.END");
  const std::string report = duel(directory.path("one.asm"));
  const std::size_t command = report.find("lc2 debug");
  EXPECT_THAT(run({"sh", "-c",
                   bin + '/' + report.substr(command, report.find('\n', command) - command) +
                       " </dev/null"}),
              HasSubstr("Halting"));
}

TEST_F(Players, AreProvedOrShownTheGameThatBeatsThem) {
  EXPECT_THAT(output_of({"lc2", "grade", "--player", "hard"}), HasSubstr("proved"));
  Process& grade = start({"lc2", "grade", "--player", starter()});
  EXPECT_EQ(grade.await_exit(), 1);
  EXPECT_THAT(grade.out, AllOf(HasSubstr("as O"), HasSubstr("12437"), HasSubstr("lc2 debug '")));
}

}  // namespace
}  // namespace ttt::test
