#include <deque>
#include <map>
#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "emu/machines.hpp"
#include "lc2/vanish_model.hpp"

namespace lc2 {
namespace {

using rules::VanishModel;

struct VanishGame {
  explicit VanishGame(std::string_view keys = "") {
    EXPECT_EQ(type(machine).display, VanishModel::opening());
    for (const char key : keys) press(key);
  }

  // Plays the program and the model side by side, and returns what the program printed.
  std::string press(char key) {
    std::string display = type(machine, std::string{key}).display;
    EXPECT_EQ(display, model.press(key)) << "key " << int{key} << " gave " << model.marks();
    return display;
  }

  Machine machine{boot_image(find_bundled_game("vanish")->program)};
  VanishModel model;
};

TEST(Vanish, AFourthMarkRemovesTheOldestWhichIsDrawnInLowerCase) {
  VanishGame game("12354");
  EXPECT_THAT(game.press('6'), testing::HasSubstr(" x | o | X \n"));
  EXPECT_THAT(game.press('1'), testing::StartsWith("1\nSpace occupied\n"));
  // 1, 4 and 7 would be a line, but 1 has gone.
  EXPECT_THAT(game.press('7'), testing::AllOf(testing::HasSubstr(" 1 | o | x \n"),
                                              testing::EndsWith("O - Which square? [1-9] ")));
}

TEST(Vanish, IsDrawnAfterAHundredMarks) {
  VanishGame game;
  std::string last;
  int marks = 0;
  // Seven squares in turn, of which no three alternate ones make a line.
  for (; !game.model.is_over(); ++marks) last = game.press("1234658"[marks % 7]);
  EXPECT_EQ(marks, 100);
  EXPECT_THAT(last, testing::EndsWith(std::string("Cat Game!\n") + kHalting));
}

TEST(Vanish, AnswersEveryByteAsTheModelDoes) {
  const VanishGame start("5");
  for (int byte = 0; byte < 256; ++byte) VanishGame(start).press(static_cast<char>(byte));
}

// Breadth first, so that no position is first met near the limit of marks.
TEST(Vanish, MatchesTheModelFromEveryPosition) {
  std::set<std::pair<std::string, char>> seen{{"", 'X'}};
  std::set<std::string> positions{""};  // Without who is X.
  for (std::deque<VanishGame> waiting(1); !waiting.empty() && !HasFailure(); waiting.pop_front()) {
    for (const char key : waiting.front().model.valid_keys()) {
      VanishGame next = waiting.front();
      next.press(key);
      if (!seen.emplace(next.model.marks(), next.model.mover()).second) continue;
      positions.insert(next.model.marks());
      if (!next.model.is_over()) waiting.push_back(std::move(next));
    }
  }
  EXPECT_EQ(positions.size(), 73'450);
}

}  // namespace
}  // namespace lc2
