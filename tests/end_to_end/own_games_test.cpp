// Hosting and grading other people's programs.
#include <filesystem>
#include <nlohmann/json.hpp>

#include <fmt/format.h>

#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"

namespace ttt::test {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

class OwnGames : public Programs {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(folder);
    directory.write("games/nim.asm", nim);
    directory.write("games/nim.game", replaced(manifest, "O took", "O\xC2\xA0took"));
  }

  void reload() {
    server->err.clear();
    server->signal(SIGHUP);
    server->await_err_line("reloaded the games");
  }

  const std::string folder = directory.path("games");
  const std::string nim = lc2::read_file(TTT_SOURCE_DIR "/tests/data/eff4b64/nim.asm");
  const std::string manifest = lc2::read_file(TTT_SOURCE_DIR "/tests/data/eff4b64/nim.game");
};

TEST_F(OwnGames, NimIsListedAndPlayedWhileBrokenOnesAreNamed) {
  directory.write("games/typo.asm", ".ORIG x3000\n.FILL xFE00\nBR NOWHERE\n.END");
  directory.write("games/odd.asm", nim);
  directory.write("games/odd.game", "quit_keys: 'q'\nsets { }");
  directory.write("games/LOUD.ASM", nim);
  directory.write("games/loud.game",
                  "\xEF\xBB\xBF# caf\xE9\rseats\xC2\xA0{ name: 'o' prompt: '#' }\r\x1A");
  start_server({"--games", folder});
  EXPECT_THAT(server->await_err_line("not hosting typo: "), HasSubstr("typo.asm:3:4: error:"));
  EXPECT_THAT(server->await_err_line("not hosting odd: "), HasSubstr("odd.game:2:"));
  EXPECT_THAT(
      output_of({"ttt", "games"}),
      testing::MatchesRegex("GAME.*\nLOUD +1 +-\nclassic +2 .*\nnim +2 +Nim: .*\nsolo +1 .*\n"
                            "ultimate +2 .*\nvanish +2 .*\n"));

  Process& host = pipe("3 9 3 2 1", {"ttt", "host", "--game", "nim"});
  Process& guest = pipe("3 2 3 2", {"ttt", "join", host.await_err_line("invite: ")});
  EXPECT_EQ(guest.await_err_line("result: "), "O (played)");
  EXPECT_THAT(guest.out, HasSubstr("Take 1, 2 or 3"));
}

TEST_F(OwnGames, AReloadLeavesBegunMatchesAndTheirReplaysAlone) {
  start_server({"--games", folder});
  Process& waiting = pipe("3 3 3", {"ttt", "play", "--game", "nim"});
  const std::string match = waiting.await_err_line("match: ");

  directory.write("games/nim.asm", replaced(nim, "#15", "#2"));
  reload();
  Process& partner = pipe("3 3", {"ttt", "play", "--game", "nim"});
  EXPECT_EQ(partner.await_err_line("result: "), "X (played)");

  directory.write("games/nim.asm", "half saved");
  reload();
  server->await_err_line("keeping the earlier nim");
  start({"ttt", "host", "--game", "nim"}).await_out("| | \nX");

  std::filesystem::remove(directory.path("games/nim.asm"));
  std::filesystem::remove(directory.path("games/nim.game"));
  reload();
  expect_failure({"ttt", "host", "--game", "nim"}, "no game of that name");
  start_server();
  EXPECT_EQ(output_of({"ttt", "replay", match}), partner.out);
}

TEST_F(OwnGames, AProgramThatMisbehavesSpoilsOnlyItsOwnMatch) {
  directory.write("games/loop.asm", ".ORIG x3000\nA BR A\n.END");
  directory.write("games/flood.asm", ".ORIG x3000\nA OUT\nBR A\n.END");
  directory.write("games/vandal.asm",
                  ".ORIG x3000\nA STR R0, R1, #0\nADD R1, R1, #1\nBRp A\nOUT\n.END");
  start_server({"--games", folder, "--threads", "1"});
  for (const char* game : {"loop", "flood", "vandal"}) {
    EXPECT_EQ(start({"ttt", "host", "--game", game}).await_err_line("result: "), "none (fault)");
  }
  play_a_game();
}

TEST_F(OwnGames, AClassIsGradedAndEachBadFileFailsAlone) {
  patience = std::chrono::minutes(4);  // ThreadSanitizer makes grading 40 times slower.
  const std::string good = lc2::read_file(TTT_SOURCE_DIR "/tests/data/solutions/stack.asm");
  const Words files{directory.write("good.asm", good),
                    directory.write("shouts.asm", replaced(good, "X wins!", "X WINS\\033[2J")),
                    directory.write("hangs.asm", ".ORIG x3000\nA BR A\n.END"),
                    directory.write("prose.asm", "My solution is not done yet"),
                    directory.write("starter.asm", output_of({"lc2", "starter"})),
                    directory.path("absent.asm")};
  Words words{"lc2", "grade"};
  words.insert(words.end(), files.begin(), files.end());
  Process& text = start(words);
  EXPECT_EQ(text.await_exit(), 1);
  EXPECT_THAT(text.out, AllOf(HasSubstr(R"("X wins!"   "X WINS\x1B[2J")"), Not(HasSubstr("\x1B")),
                              HasSubstr("jump table filled in?"), EndsWith("1 of 6 passed\n")));

  words.emplace_back("--json");
  Process& json = start(words);
  EXPECT_EQ(json.await_exit(), 1);
  const nlohmann::json report = nlohmann::json::parse(json.out);
  Words checks;
  for (const auto& file : report["files"]) {
    checks.push_back(file["passed"] ? "-" : file["failures"][0]["check"]);
  }
  EXPECT_THAT(checks,
              testing::ElementsAre("-", "wording", "halting", "assembly", "halting", "assembly"));
  EXPECT_EQ(output_of({"lc2", "grade", "classic"}), "classic: passed\n");
}

}  // namespace
}  // namespace ttt::test
