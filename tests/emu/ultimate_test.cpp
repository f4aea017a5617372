#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "emu/machines.hpp"
#include "lc2/ultimate_model.hpp"

namespace lc2 {
namespace {

using rules::UltimateModel;
using rules::UltimatePosition;

Machine new_ultimate_game() {
  static const auto image = boot_image(find_bundled_game("ultimate")->program);
  return Machine(image);
}

std::vector<UltimatePosition::Move> moves_from(const UltimatePosition& position) {
  std::vector<UltimatePosition::Move> moves;
  for (const char board : position.allowed_boards()) {
    for (const char square : rules::digits_in(position.board(board)))
      moves.push_back({board, square});
  }
  return moves;
}

// Adds to each count the ways to make one more move than for the count before it.
void count_ways(const UltimatePosition& position, std::span<std::size_t> counts) {
  const auto moves = moves_from(position);
  counts.front() += moves.size();
  if (counts.size() == 1) return;
  for (const UltimatePosition::Move move : moves) {
    UltimatePosition next = position;
    next.play(move);
    count_ways(next, counts.subspan(1));
  }
}

TEST(Ultimate, TheModelHasThePublishedCountsOfMoves) {
  std::array<std::size_t, 7> counts{};
  count_ways(UltimatePosition(), counts);
  EXPECT_THAT(counts, testing::ElementsAre(81, 720, 6'336, 55'080, 473'256, 4'020'960, 33'782'544));
}

TEST(Ultimate, ShowsWhereToPlayAndTheLastMove) {
  Machine machine = new_ultimate_game();
  EXPECT_THAT(type(machine, "1053").display,
              testing::EndsWith("X - Which square? [1-9] 3\n\f"
                                " .  .  . | .  .  . | 1  2  3   . . 3\n"
                                " .  .  . | .  .  . | 4  5  6   . . .\n"
                                " .  .  . | .  .  . | 7  8  9   . . .\n"
                                "---------+---------+---------\n"
                                " .  .  . | .  . [X]| .  .  . \n"
                                " .  .  . | .  .  . | .  .  . \n"
                                " .  .  . | .  .  . | .  .  . \n"
                                "---------+---------+---------\n"
                                " .  .  . | .  .  . | .  .  . \n"
                                " .  .  . | .  .  . | .  .  . \n"
                                " .  .  . | .  .  . | .  .  . \n"
                                "O - Which square? [1-9] "));
}

TEST(Ultimate, AnswersEveryByteAtEachKindOfPrompt) {
  for (const std::string before : {"", "5", "55"}) {
    for (int byte = 0; byte < 256; ++byte) {
      const std::string keys = before + static_cast<char>(byte);
      UltimateModel model;
      std::string expected = UltimateModel::opening();
      for (const char key : keys) expected += model.press(key);
      Machine machine = new_ultimate_game();
      EXPECT_EQ(type(machine, keys).display, expected) << before << " then key " << byte;
    }
  }
}

TEST(Ultimate, MatchesTheModelOnSeededGames) {
  constexpr int kGames = 10'000;
  std::map<rules::Standing, int> endings;
  for (int seed = 1; seed <= kGames; ++seed) {
    std::mt19937 random(seed);
    Machine machine = new_ultimate_game();
    UltimateModel model;
    ASSERT_EQ(type(machine).display, UltimateModel::opening());
    while (!model.is_over()) {
      const std::string keys = random() % 8 == 0 ? "0123456789" : model.valid_keys();
      const char key = keys[random() % keys.size()];
      ASSERT_EQ(type(machine, std::string{key}).display, model.press(key)) << "seed " << seed;
    }
    ++endings[model.standing()];
  }
  EXPECT_EQ(endings.size(), 3);
  EXPECT_NEAR(endings[rules::Standing::kDrawn], 0.23 * kGames, 0.02 * kGames);
}

}  // namespace
}  // namespace lc2
