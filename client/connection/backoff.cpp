#include "ttt/client/backoff.hpp"

#include <algorithm>

namespace ttt::client {

std::chrono::milliseconds Backoff::next(std::chrono::milliseconds outage_so_far) {
  using namespace std::chrono_literals;
  std::uniform_int_distribution<std::chrono::milliseconds::rep> jittered(ceiling_.count() / 2,
                                                                         ceiling_.count());
  ceiling_ = std::min(2 * ceiling_, outage_so_far < 1min ? 1900ms : 15'000ms);
  return std::chrono::milliseconds(jittered(random_));
}

}  // namespace ttt::client
