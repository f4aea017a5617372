#include "simulation/simulation.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/scale.hpp"

namespace ttt::simulation {
namespace {

// In halves, so that two cores can share the seeds.
class Simulation : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Half, Simulation, testing::Values(0, 1));

TEST_P(Simulation, KeepsEveryPromise) {
  const std::uint64_t first = test::from_environment("TTT_FIRST_SEED", 0);
  const std::uint64_t end = first + test::from_environment("TTT_SEEDS", 600);
  Counts counts;
  for (std::uint64_t seed = first + GetParam(); seed < end; seed += 2) {
    const std::optional<std::string> broken = simulate(seed, Planted::kNothing, counts);
    ASSERT_FALSE(broken) << *broken << "; to repeat it, set TTT_FIRST_SEED=" << seed
                         << " TTT_SEEDS=1";
  }
  fmt::print(
      "{} matches ({} played out), {} keys; {} drops, {} repeats, {} failed commits, {} crashes, "
      "{} clients killed\n",
      counts.matches, counts.played_out, counts.keys, counts.drops, counts.repeats,
      counts.failed_commits, counts.crashes, counts.client_kills);
  EXPECT_TRUE(end - first < 100 || counts.played_out > counts.matches / 4)
      << "the faults leave too little play to test";
}

std::string first_catch(Planted planted) {
  Counts counts;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    if (const auto broken = simulate(seed, planted, counts)) return *broken;
  }
  return "nothing was caught";
}

TEST(PlantedFault, ReplyingBeforeTheCommitIsCaught) {
  EXPECT_THAT(first_catch(Planted::kReplyBeforeCommit),
              testing::ContainsRegex("each shown (move|match) survives"));
}

TEST(PlantedFault, ARepeatedKeyWithANewNumberIsCaught) {
  EXPECT_THAT(first_catch(Planted::kKeysRenumbered), testing::HasSubstr("no key is applied twice"));
}

}  // namespace
}  // namespace ttt::simulation
