#include <map>
#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "emu/machines.hpp"
#include "lc2/classic_model.hpp"

namespace lc2 {
namespace {

using rules::ClassicModel;
using rules::Standing;
using testing::EndsWith;

const Program& classic() {
  return find_bundled_game("classic")->program;
}

Word address_of(const std::string& label) {
  return classic().symbols.at(label);
}

Machine new_game() {
  static const auto image = boot_image(classic());
  return Machine(image);
}

std::string play(std::string_view keys) {
  Machine machine = new_game();
  return type(machine, keys).display;
}

TEST(Classic, PlaysTheSampleGames) {
  EXPECT_THAT(play("142576"), EndsWith(std::string("O wins!\n") + kHalting));
  EXPECT_THAT(play("54317"), EndsWith(std::string("X wins!\n") + kHalting));
  EXPECT_THAT(play("123789456"), EndsWith(std::string("Cat Game!\n") + kHalting));
}

TEST(Classic, DrawsRowsOfElevenCharacters) {
  EXPECT_THAT(play("15"), EndsWith("O - Which square? [1-9] 5\n"
                                   "   |   |   \n"
                                   " X | 2 | 3 \n"
                                   "   |   |   \n"
                                   "-----------\n"
                                   "   |   |   \n"
                                   " 4 | O | 6 \n"
                                   "   |   |   \n"
                                   "-----------\n"
                                   "   |   |   \n"
                                   " 7 | 8 | 9 \n"
                                   "   |   |   \n"
                                   "X - Which square? [1-9] "));
}

TEST(Classic, AnswersEveryByteAsTheModelDoes) {
  for (int byte = 0; byte < 256; ++byte) {
    ClassicModel model;
    std::string expected = ClassicModel::opening() + model.press('5');
    expected += model.press(static_cast<char>(byte));
    EXPECT_EQ(play(std::string{'5', static_cast<char>(byte)}), expected) << "key " << byte;
  }
}

TEST(Classic, HasTheAssignmentsLayout) {
  EXPECT_EQ(classic().origin, 0x3000);
  for (const char* label : {"PLAYER", "BOARD", "EVALBOARD"}) {
    EXPECT_EQ(page_of(address_of(label)), 0x18) << label;
  }
  EXPECT_EQ(address_of("TO_GETVALIDINPUT"), 0x31F0);
  EXPECT_EQ(new_game().peek(0x3200), address_of("PLAYER"));
  for (const std::string label : {"GETVALIDINPUT", "UPDATEBOARD", "DRAWBOARD", "PRINTOUTCOME"}) {
    EXPECT_EQ(page_of(address_of(label)), 0x19) << label;
    EXPECT_EQ(new_game().peek(address_of("TO_" + label)), address_of(label));
  }
}

class EveryGame : public testing::Test {
 protected:
  void explore(const Machine& machine, const ClassicModel& model) {
    positions.insert(model.board());
    if (model.is_over()) {
      ++games[model.board().standing()];
      return;
    }
    for (const char square : model.board().free_squares()) {
      Machine next = machine;
      ClassicModel expected = model;
      std::string display;
      next.press(square);
      const Stop stop = next.run(kPlenty, display);
      ASSERT_EQ(display, expected.press(square));
      ASSERT_EQ(stop, expected.is_over() ? Stop::kHalted : Stop::kWantsKey);
      ASSERT_NO_FATAL_FAILURE(explore(next, expected));
    }
  }

  std::set<rules::Board> positions;
  std::map<Standing, int> games;
};

TEST_F(EveryGame, AgreesWithTheModel) {
  Machine machine = new_game();
  ASSERT_EQ(type(machine).display, ClassicModel::opening());
  explore(machine, {});
  EXPECT_EQ(games[Standing::kXWon], 131'184);
  EXPECT_EQ(games[Standing::kOWon], 77'904);
  EXPECT_EQ(games[Standing::kDrawn], 46'080);
  EXPECT_EQ(positions.size(), 5'478);
}

class Subroutine : public testing::Test {
 protected:
  // Calls it with telltale registers, checks that all but R1 come back, and returns R1.
  Word call(const std::string& label, Word r1 = 0x1111, std::string_view keys = "") {
    constexpr Word kReturn = 0x5000;
    machine.poke(kReturn, 0x0E00);  // A branch to itself.
    std::array<Word, 8> expected{0xAAAA, r1, 0x2222, 0x3333, 0x4444, 0x5555, 0x6666, kReturn};
    machine.registers() = {.r = expected, .pc = address_of(label)};
    display.clear();
    while (machine.run({.instructions = 10'000}, display) == Stop::kWantsKey) {
      machine.press(keys.at(0));
      keys.remove_prefix(1);
    }
    expected[1] = machine.registers().r[1];
    EXPECT_EQ(machine.registers().r, expected) << label;
    EXPECT_EQ(machine.registers().pc, kReturn) << label;
    return expected[1];
  }

  void set_board(std::string_view squares) {
    Word address = address_of("BOARD");
    for (const char square : squares) machine.poke(address++, square);
  }

  Machine machine = new_game();
  std::string display;
};

TEST_F(Subroutine, GetValidInputInsistsOnAFreeSquareOrQuit) {
  set_board("X23456789");
  EXPECT_EQ(call("GETVALIDINPUT", 0, "0:19"), '9');
  EXPECT_EQ(display,
            "X - Which square? [1-9] 0\nInvalid input\n"
            "X - Which square? [1-9] :\nInvalid input\n"
            "X - Which square? [1-9] 1\nSpace occupied\n"
            "X - Which square? [1-9] 9\n");
  machine.poke(address_of("PLAYER"), 0);
  EXPECT_EQ(call("GETVALIDINPUT", 0, "q"), 'q');
  EXPECT_EQ(display, "O - Which square? [1-9] q\n");
}

TEST_F(Subroutine, UpdateBoardMarksTheSquareAndPassesTheTurn) {
  EXPECT_EQ(call("UPDATEBOARD", '1'), '1');
  EXPECT_EQ(machine.peek(address_of("BOARD")), 'X');
  EXPECT_EQ(machine.peek(address_of("PLAYER")), 0);
  EXPECT_EQ(call("UPDATEBOARD", '9'), '9');
  EXPECT_EQ(machine.peek(address_of("BOARD") + 8), 'O');
  EXPECT_EQ(machine.peek(address_of("PLAYER")), 1);
}

TEST_F(Subroutine, DrawBoardPrintsTheBoard) {
  rules::Board board;
  for (const char square : {'3', '7'}) board.play(square);
  set_board("12X456O89");
  EXPECT_EQ(call("DRAWBOARD", 0x1234), 0x1234);
  EXPECT_EQ(display, board.picture());
}

TEST_F(Subroutine, EvalBoardTellsAllFourStandings) {
  for (const auto& [squares, result] : {std::pair{"123456789", 0},
                                        {"XOXXOOOX9", 0},
                                        {"XXXOO6789", 1},
                                        {"XXOXO6O89", 2},
                                        {"XOXXOOOXX", 3},
                                        {"XOXOXOOXX", 1}}) {
    set_board(squares);
    EXPECT_EQ(call("EVALBOARD"), result) << squares;
  }
}

TEST_F(Subroutine, PrintOutcomeNamesTheResult) {
  for (const auto& [result, text] :
       {std::pair<Word, std::string>{1, "X wins!\n"}, {2, "O wins!\n"}, {3, "Cat Game!\n"}}) {
    EXPECT_EQ(call("PRINTOUTCOME", result), result);
    EXPECT_EQ(display, text);
  }
}

}  // namespace
}  // namespace lc2
