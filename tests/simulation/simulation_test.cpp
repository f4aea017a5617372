#include "simulation/simulation.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/scale.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::simulation {
namespace {

// In halves, so that two cores can share the seeds.
class Simulation : public testing::TestWithParam<std::tuple<Setting, int>> {};
INSTANTIATE_TEST_SUITE_P(OneServer, Simulation,
                         testing::Combine(testing::Values(Setting::kOneServer),
                                          testing::Values(0, 1)));
INSTANTIATE_TEST_SUITE_P(Cluster, Simulation,
                         testing::Combine(testing::Values(Setting::kCluster),
                                          testing::Values(0, 1)));

TEST_P(Simulation, KeepsEveryPromise) {
  const auto [setting, half] = GetParam();
  const std::uint64_t first = test::from_environment("TTT_FIRST_SEED", 0);
  const std::uint64_t end =
      first + (setting == Setting::kCluster ? test::from_environment("TTT_CLUSTER_SEEDS", 300)
                                            : test::from_environment("TTT_SEEDS", 600));
  Counts counts;
  for (std::uint64_t seed = first + half; seed < end; seed += 2) {
    const std::optional<std::string> broken = simulate(seed, setting, counts);
    ASSERT_FALSE(broken) << *broken << "; to repeat it, set TTT_FIRST_SEED=" << seed
                         << " TTT_SEEDS=1 TTT_CLUSTER_SEEDS=1";
  }
  fmt::print(
      "{} matches ({} played out), {} keys; {} drops, {} repeats, {} failed commits, {} crashes, "
      "{} clients killed, {} pauses, {} partitions, {} matches damaged; {} results read, {} "
      "games counted by events, {} questions answered\n",
      counts.matches, counts.played_out, counts.keys, counts.drops, counts.repeats,
      counts.failed_commits, counts.crashes, counts.client_kills, counts.pauses, counts.partitions,
      counts.damaged, counts.results, counts.event_games, counts.answers);
  if (end - first < 100) return;
  EXPECT_GT(counts.played_out, counts.matches / 4) << "the faults leave too little play to test";
  EXPECT_GT(counts.results, end - first);
  EXPECT_GT(counts.event_games, (end - first) / 4);
  EXPECT_GT(counts.answers, end - first);
  EXPECT_EQ(counts.kinds_of_request.size(),
            v1::ClientFrame::descriptor()->FindOneofByName("body")->field_count());
}

}  // namespace
}  // namespace ttt::simulation
