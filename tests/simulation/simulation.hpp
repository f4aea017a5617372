// The real server and client logic over a fake clock, network and store, all driven by one seed.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

namespace ttt::simulation {

// A bug put in on purpose, to show that the checks can fail.
// All but the first are in copies of the server's own sources, which tests/simulation/plant.cmake
// makes.
enum class Planted {
  kNothing,
  kKeysRenumbered,
  kFailedCommitReported,
  kLeaseIgnored,
  kResultsReadTwice,
  kLiveGamesForgotten
};

inline Planted planted = Planted::kNothing;

enum class Setting { kOneServer, kCluster };

struct Counts {
  std::uint64_t matches = 0;
  std::uint64_t played_out = 0;
  std::uint64_t keys = 0;
  std::uint64_t drops = 0;
  std::uint64_t repeats = 0;
  std::uint64_t failed_commits = 0;
  std::uint64_t crashes = 0;
  std::uint64_t client_kills = 0;
  std::uint64_t pauses = 0;
  std::uint64_t partitions = 0;
  std::uint64_t damaged = 0;
  std::uint64_t results = 0;
  std::uint64_t event_games = 0;
  std::uint64_t answers = 0;
  std::set<std::string> kinds_of_request;
};

// Returns the promise that was broken, if any. Adds to `counts`.
std::optional<std::string> simulate(std::uint64_t seed, Setting setting, Counts& counts);

}  // namespace ttt::simulation
