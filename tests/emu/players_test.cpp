// LC-2 players: how they are run and judged, how well the bundled ones play, and duels.
#include <map>
#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "lc2/assembler.hpp"
#include "lc2/duel/proof.hpp"
#include "lc2/programs.hpp"

namespace lc2::players {
namespace {

using testing::HasSubstr;

constexpr const char* kPosition = "X X.O.X...O 1 3 5 9\n";

PlayerProgram player_of(const std::string& statements) {
  const Assembly assembly = assemble(".ORIG x3000\n" + statements + "\n.END");
  EXPECT_FALSE(assembly.has_errors());
  return PlayerProgram(assembly.program);
}

Answer answer_of(const std::string& statements) {
  return Thought(player_of(statements), kPosition, 0).finish();
}

std::string printing(const std::string& text, const std::string& then = "HALT") {
  return "LEA R0, T\nPUTS\n" + then + "\nT .STRINGZ \"" + text + "\"";
}

TEST(Thoughts, EndAtALineEndOrAHalt) {
  EXPECT_EQ(answer_of(printing("7")).cell, 6);
  EXPECT_EQ(answer_of(printing("2\\nand more", "L BR L")).cell, 1);
  EXPECT_EQ(answer_of(printing(" 4\\r\\n")).cell, 3);
  EXPECT_EQ(answer_of(printing("8", "AND R0, R0, #0\nSTI R0, M\nM .FILL xFFFF")).cell, 7);
}

TEST(Thoughts, NameEachWayOfLosingWithoutQuotingThePlayer) {
  for (const auto& [statements, fault] : std::map<std::string, std::string>{
           {printing("1"), "answered 1, which cannot be played"},
           {printing("0"), "answered 0, which cannot be played"},
           {printing("10"), "answered 10, which cannot be played"},
           {printing("secret 7"), "printed something other than a cell's number"},
           {printing("-2"), "printed something other than a cell's number"},
           {printing("7", "BR x000"), "printed something other than a cell's number"},
           {"HALT", "ended its line, or halted, with no answer"},
           {"L GETC\nBR L", "read past the end of its line, before it had ended its answer"},
           {"L BR L", "ran 5000000 instructions with no answer"}}) {
    const Answer answer = answer_of(statements);
    EXPECT_EQ(answer.cell, std::nullopt);
    EXPECT_EQ(answer.fault, fault) << statements;
  }
}

TEST(Thoughts, GiveTheSameAnswerHoweverTheyAreSliced) {
  const std::string position = "X " + std::string(81, '.') + '\n';
  const PlayerProgram& hard = *find_bundled_player("ultimate", "hard");
  Thought whole(hard, position, 5);
  Thought sliced(hard, position, 5);
  std::optional<Answer> answer;
  for (std::mt19937 random(1); !answer;) answer = sliced.run(1 + random() % 100'000);
  EXPECT_EQ(answer->cell, whole.finish().cell);
  EXPECT_EQ(sliced.machine(), whole.machine());
}

TEST(Thoughts, HaveASeedForEachSeatAndMoveThatIsTheSameEverywhere) {
  EXPECT_EQ(seed_for_move(1, kPosition), 38438);
  EXPECT_NE(seed_for_move(2, kPosition), seed_for_move(1, kPosition));
  EXPECT_NE(seed_for_move(1, "X .........\n"), seed_for_move(1, kPosition));
}

duel::Score score_of(const std::string& game, const std::string& first, const std::string& second,
                     std::uint32_t games) {
  const std::array pair{NamedPlayer(first), NamedPlayer(second)};
  const auto results = duel::play_duel(duel::find_game(game), pair, {.games = games});
  for (const duel::GameResult& each : results) EXPECT_FALSE(each.forfeit) << each.forfeit->fault;
  return duel::score_of(results);
}

TEST(BundledPlayers, EachBeatsTheOneBelow) {
  for (const char* game : {"ultimate", "vanish"}) {
    EXPECT_GE(score_of(game, "hard", "medium", 4).share(), 0.7) << game;
    EXPECT_GE(score_of(game, "medium", "easy", 40).share(), 0.7) << game;
  }
  EXPECT_GE(score_of("classic", "medium", "easy", 40).share(), 0.7);
}

TEST(BundledPlayers, HardWinsVanishAsXInThirteenMovesAgainstItself) {
  const duel::GamePtr vanish = duel::find_game("vanish");
  duel::Table table(vanish, 0);
  while (!table.outcome()) {
    table.play(
        Thought(*find_bundled_player("vanish", "hard"), table.position(), 1).finish().cell.value());
  }
  EXPECT_EQ(table.outcome()->result, ttt::v1::RESULT_X);
  EXPECT_EQ(table.board().moves().size(), 13);
}

TEST(Trials, ProveThatHardNeverLosesAtClassic) {
  const duel::Trial trial = duel::try_every_opponent(*find_bundled_player("classic", "hard"), 10);
  EXPECT_FALSE(trial.shortest_defeat);
  EXPECT_EQ(trial.seeds, 0);
  EXPECT_GT(trial.games, 500);
}

TEST(Trials, FindTheShortestGameThatBeatsAPlayer) {
  const PlayerProgram starter(assemble(std::string(starter_player_source())).program);
  const duel::Defeat defeat = duel::try_every_opponent(starter, 1).shortest_defeat.value();
  EXPECT_EQ(defeat.seat, ttt::v1::SEAT_O);
  EXPECT_THAT(defeat.moves, testing::ElementsAre(0, 1, 3, 2, 6));
  EXPECT_EQ(defeat.last_move.position, "O XO.X..... 1 2 4\n");

  const duel::Trial medium = duel::try_every_opponent(*find_bundled_player("classic", "medium"), 2);
  EXPECT_EQ(medium.seeds, 2);
  EXPECT_EQ(medium.shortest_defeat.value().moves.size(), 7);  // It takes a fork.
}

TEST(Scores, HaveWilsonsInterval) {
  const auto [low, high] = duel::Score{.wins = 81, .draws = 0, .losses = 182}.interval();
  EXPECT_NEAR(low, 0.2553, 0.0001);
  EXPECT_NEAR(high, 0.3662, 0.0001);
}

TEST(NamedPlayers, SplitACommandWithNoShell) {
  EXPECT_THAT(NamedPlayer(R"(exec:python3  'my bot.py' a\ b $HOME;x)").command(),
              testing::ElementsAre("python3", "my bot.py", "a b", "$HOME;x"));
  EXPECT_THROW(NamedPlayer("exec: "), std::runtime_error);
  EXPECT_EQ(NamedPlayer("HARD").program_for("vanish"), find_bundled_player("vanish", "hard"));
  EXPECT_THAT([] { NamedPlayer("hard").program_for("nim"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("only easy")));
}

}  // namespace
}  // namespace lc2::players
