#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "simulation/simulation.hpp"

namespace ttt::simulation {
namespace {

// A fault can break several promises. Some seed must show it breaking the one that is named.
void expect_caught(Planted fault, Setting setting, const std::string& promise) {
  const auto is_wanted = testing::ContainsRegex(promise);
  planted = fault;
  std::set<std::string> caught;
  Counts counts;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::optional<std::string> broken = simulate(seed, setting, counts);
    if (broken && testing::Value(*caught.insert(*broken).first, is_wanted)) break;
  }
  EXPECT_THAT(caught, testing::Contains(is_wanted));
}

TEST(PlantedFault, ReportingAFailedCommitAsSavedIsCaught) {
  expect_caught(Planted::kFailedCommitReported, Setting::kOneServer,
                "each shown (move|match) survives");
}

TEST(PlantedFault, ARepeatedKeyWithANewNumberIsCaught) {
  expect_caught(Planted::kKeysRenumbered, Setting::kOneServer, "no key is applied twice");
}

TEST(PlantedFault, ANodeThatOutstaysItsLeaseIsCaught) {
  expect_caught(Planted::kLeaseIgnored, Setting::kCluster, "no node plays on without its lease");
}

TEST(PlantedFault, AResultThatIsReadTwiceIsCaught) {
  for (const Setting setting : {Setting::kOneServer, Setting::kCluster}) {
    expect_caught(Planted::kResultsReadTwice, setting, "each result is counted once");
  }
}

TEST(PlantedFault, AnEventThatForgetsWhoIsPlayingIsCaught) {
  for (const Setting setting : {Setting::kOneServer, Setting::kCluster}) {
    expect_caught(Planted::kLiveGamesForgotten, setting, "nobody is in two of an event's matches");
  }
}

}  // namespace
}  // namespace ttt::simulation
