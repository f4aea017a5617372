#include <algorithm>
#include <map>
#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "emu/machines.hpp"

namespace lc2 {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Nine characters: 'O', '#', or a free square's digit.
using Squares = std::string;

Word address_in_solo(const std::string& label) {
  return find_bundled_game("solo")->program.symbols.at(label);
}

bool has_line(const Squares& squares, char mark) {
  return std::ranges::any_of(std::array{"012", "345", "678", "036", "147", "258", "048", "246"},
                             [&](std::string_view line) {
                               return std::ranges::all_of(
                                   line, [&](char at) { return squares[at - '0'] == mark; });
                             });
}

bool is_free(char square) {
  return square != 'O' && square != '#';
}

bool is_over(const Squares& squares) {
  return has_line(squares, 'O') || has_line(squares, '#') || std::ranges::none_of(squares, is_free);
}

Squares with(Squares squares, std::size_t at, char mark) {
  squares[at] = mark;
  return squares;
}

class Sitting {
 public:
  explicit Sitting(Word seed = 0) {
    machine.poke(address_in_solo("RANDSEED"), seed);
    screen = type(machine).display;
  }

  // Each answer must come within a million instructions.
  Sitting& press(std::string_view keys) {
    for (const char key : keys) {
      screen.clear();
      machine.press(key);
      EXPECT_EQ(machine.run({.instructions = 1'000'000}, screen), Stop::kWantsKey);
    }
    return *this;
  }

  Sitting& set(const Squares& squares) {
    Word address = address_in_solo("BOARD");
    for (const char square : squares) machine.poke(address++, square);
    return *this;
  }

  // As the screen shows them.
  Squares squares() const {
    Squares shown;
    for (int at = 0; at < 9; ++at) shown += screen.at(1 + 12 * (1 + at / 3 * 4) + 1 + at % 3 * 4);
    return shown;
  }

  static inline const auto image = boot_image(find_bundled_game("solo")->program);
  Machine machine{image};
  std::string screen;
};

// A machine that has not started, for running one subroutine to its end.
class Bench {
 public:
  Bench() {
    machine.poke(kReturn, 0xBE01);  // STI R7 to MCR, which halts it, since R7 is positive.
    machine.poke(kReturn + 1, kMachineControl);
  }

  // Checks that every register but R1 is kept, and returns the machine as it was left.
  Machine call(const std::string& label, Word r0, Word r1) {
    Machine copy = machine;
    std::array<Word, 8> expected{
        r0, r1, 0x2222, 0x3333, 0x4444, 0x5555, address_in_solo("STACK"), kReturn};
    copy.registers() = {.r = expected, .pc = address_in_solo(label)};
    EXPECT_EQ(copy.run({.instructions = 990'000}, display), Stop::kHalted);
    expected[1] = copy.registers().r[1];
    EXPECT_EQ(copy.registers().r, expected);
    return copy;
  }

  void set(const std::string& label, Word value) { machine.poke(address_in_solo(label), value); }

  // Every square that the computer might take: the list that it draws from.
  std::set<std::size_t> choices(const Squares& squares) {
    for (Word at = 0; at < 9; ++at) machine.poke(address_in_solo("BOARD") + at, squares[at]);
    const Machine after = call("COMPUTERMOVE", 0, 0);
    const Word list = address_in_solo("BEST_COUNT");
    std::set<std::size_t> result;
    for (Word at = 1; at <= after.peek(list); ++at) {
      result.insert(after.peek(list + at) - address_in_solo("BOARD"));
    }
    Squares moved;
    for (Word at = 0; at < 9; ++at) {
      moved += static_cast<char>(after.peek(address_in_solo("BOARD") + at));
    }
    EXPECT_TRUE(std::ranges::any_of(
        result, [&](std::size_t at) { return moved == with(squares, at, '#'); }));
    return result;
  }

  static constexpr Word kReturn = 0x5000;
  Machine machine{Sitting::image};
  std::string display;
};

// Cheating and reversing can lead to any position at all.
std::vector<Squares> every_open_position() {
  std::vector<Squares> positions;
  for (int code = 0; code < 19'683; ++code) {
    Squares squares = "123456789";
    for (int at = 0, rest = code; at < 9; ++at, rest /= 3) {
      if (rest % 3 > 0) squares[at] = rest % 3 == 1 ? 'O' : '#';
    }
    if (!is_over(squares)) positions.push_back(squares);
  }
  return positions;
}

std::set<std::size_t> best_by_priority(const Squares& squares, bool cheats) {
  std::map<int, std::set<std::size_t>> by_rank;
  for (std::size_t at = 0; at < 9; ++at) {
    if (cheats ? squares[at] == '#' : !is_free(squares[at])) continue;
    const bool wins = has_line(with(squares, at, '#'), '#');
    const bool blocks = has_line(with(squares, at, 'O'), 'O');
    by_rank[wins ? 0 : blocks ? 1 : at == 4 ? 2 : 3].insert(at);
  }
  return by_rank.begin()->second;
}

TEST(Solo, HardKeepsItsPrioritiesInEveryPosition) {
  Bench bench;
  bench.set("LEVEL", 1);
  for (const bool cheats : {false, true}) {
    bench.set("COMPUTER_CHEATS", cheats);
    for (const Squares& squares : every_open_position()) {
      ASSERT_EQ(bench.choices(squares), best_by_priority(squares, cheats)) << squares;
    }
  }
}

TEST(Solo, EasyTakesAnySquareThatItMay) {
  Bench bench;
  EXPECT_THAT(bench.choices("##3OO6#O9"), testing::ElementsAre(2, 5, 8));
  bench.set("COMPUTER_CHEATS", 1);
  EXPECT_THAT(bench.choices("##3OO6#O9"), testing::ElementsAre(2, 3, 4, 5, 7, 8));
}

class Perfect : public testing::Test {
 protected:
  void explore(const Squares& squares, bool is_computers_turn) {
    ASSERT_FALSE(has_line(squares, 'O')) << squares;
    if (is_over(squares) || !seen.emplace(squares, is_computers_turn).second) return;
    bench.set("IS_OPENING", squares == "123456789");
    if (is_computers_turn) {
      for (const std::size_t at : bench.choices(squares)) explore(with(squares, at, '#'), false);
      return;
    }
    for (std::size_t at = 0; at < 9; ++at) {
      if (is_free(squares[at])) explore(with(squares, at, 'O'), true);
    }
  }

  void SetUp() override { bench.set("LEVEL", 2); }

  Bench bench;
  std::set<std::pair<Squares, bool>> seen;
};

TEST_F(Perfect, NeverLosesWhoeverStartsAndWhateverItChooses) {
  explore("123456789", true);
  explore("123456789", false);
  EXPECT_GT(seen.size(), 4000);
  EXPECT_THAT(bench.choices("1234O6789"), testing::ElementsAre(0, 2, 6, 8)) << "it varies its play";
}

TEST_F(Perfect, AnswersInTimeInEveryPosition) {
  for (const Squares& squares : every_open_position()) {
    bench.set("IS_OPENING", squares == "123456789");
    ASSERT_FALSE(bench.choices(squares).empty()) << squares;
  }
}

TEST(Library, RandomBoundsIsExactlyUniformOverItsPeriod) {
  for (const Word bound : {Word{2}, Word{9}, Word{1000}}) {
    Bench bench;
    std::map<Word, int> counts;
    Word seed = 0;  // A draw that lands here is always kept, so the loop cannot step over it.
    do {
      bench.set("RANDSEED", seed);
      const Machine after = bench.call("RANDOMBOUNDS", 0, bound);
      ++counts[after.registers().r[1]];
      seed = after.peek(address_in_solo("RANDSEED"));
    } while (seed != 0);
    ASSERT_EQ(counts.size(), bound);
    EXPECT_EQ(counts.begin()->first, 1);
    EXPECT_THAT(counts, testing::Each(testing::Pair(testing::Le(bound), counts[1])));
  }
  EXPECT_EQ(Bench().call("RANDOMBOUNDS", 0, 1).registers().r[1], 1);
}

TEST(Library, CenterStringAndPrintNumber) {
  Bench bench;
  for (const Word width : {Word{12}, Word{13}, Word{2}}) {
    EXPECT_EQ(bench.call("CENTERSTRING", address_in_solo("TEXT_I_WIN"), width).registers().r[1],
              width);
  }
  for (const Word number : {Word{0}, Word{10}, Word{32767}}) bench.call("PRINTNUMBER", 0, number);
  EXPECT_EQ(bench.display, "   I win!\n   I win!\nI win!\n01032767");
}

TEST(Solo, NeighbouringSeedsGiveDifferentGamesAndEitherStarter) {
  std::set<std::string> sittings;
  std::set<bool> starters;
  for (Word seed = 0; seed < 16; ++seed) {
    Sitting sitting(seed);
    starters.insert(sitting.squares() == "123456789");
    sittings.insert(type(sitting.machine, "123456789n123456789").display);
  }
  EXPECT_EQ(sittings.size(), 16);
  EXPECT_EQ(starters.size(), 2);
}

TEST(Solo, EachKeyRedrawsTheWholeScreenWithItsSetting) {
  Sitting sitting;
  EXPECT_THAT(
      sitting.screen,
      AllOf(testing::StartsWith("\f   |   |   \n"),
            HasSubstr(
                "Level: easy   You cheat: off   I cheat: off\nWins: 0   Losses: 0   Draws: 0\n"),
            HasSubstr("hide scores")));
  EXPECT_THAT(sitting.press("h").screen, HasSubstr("Level: hard"));
  EXPECT_THAT(sitting.press("pc").screen,
              AllOf(HasSubstr("Level: perfect   You cheat: on"), HasSubstr("You may now")));
  EXPECT_THAT(
      sitting.press("eck").screen,
      AllOf(HasSubstr("Level: easy   You cheat: off   I cheat: on"), HasSubstr("I may now")));
  EXPECT_THAT(sitting.press("s").screen, AllOf(Not(HasSubstr("Wins")), HasSubstr("show scores")));
  EXPECT_THAT(sitting.press("a").screen,
              HasSubstr("\n" + std::string(16, ' ') + "Tic-Tac-Toe for the LC-2\n"));
  for (const char* key : {"0", ":", "N"}) {
    EXPECT_THAT(sitting.press(key).screen, HasSubstr("Invalid input"));
  }
  EXPECT_EQ(type(sitting.machine, "q").stop, Stop::kHalted);
}

TEST(Solo, CheatingAndReversingEndGamesCorrectly) {
  Sitting sitting;
  EXPECT_THAT(sitting.set("OO#456#89").press("3").screen, HasSubstr("Space occupied"));
  EXPECT_THAT(sitting.press("c1").screen, HasSubstr("Space occupied"));
  EXPECT_THAT(sitting.press("3").screen, AllOf(HasSubstr("You win!"), HasSubstr("Wins: 1 ")));
  EXPECT_EQ(sitting.press("r5").squares(), "OOO456#89") << "a finished game stays as it is";

  EXPECT_EQ(sitting.press("nch").set("OO#456789").press("r").squares(), "##O456789");
  EXPECT_THAT(sitting.press("k8").screen, AllOf(HasSubstr("I win!"), HasSubstr("Losses: 1 ")));
  EXPECT_EQ(sitting.squares(), "###4567O9");

  EXPECT_THAT(sitting.press("n").set("O#OO###O9").press("9").screen,
              AllOf(HasSubstr("Cat Game!"), HasSubstr("Draws: 1\n")));
}

}  // namespace
}  // namespace lc2
