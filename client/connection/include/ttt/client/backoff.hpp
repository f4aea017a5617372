// How long to wait before each try at reconnecting: doubling, and jittered so that the clients of
// a restarted server do not all return at once. At most 2 s for the first minute, then 15 s.
#pragma once

#include <chrono>
#include <cstdint>
#include <random>

namespace ttt::client {

class Backoff {
 public:
  explicit Backoff(std::uint32_t seed) : random_(seed) {}

  std::chrono::milliseconds next(std::chrono::milliseconds outage_so_far);
  void reset() { ceiling_ = kFirstCeiling; }

 private:
  static constexpr std::chrono::milliseconds kFirstCeiling{100};

  std::minstd_rand random_;
  std::chrono::milliseconds ceiling_ = kFirstCeiling;
};

}  // namespace ttt::client
