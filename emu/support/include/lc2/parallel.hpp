#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <thread>
#include <vector>

namespace lc2 {

// Calls `work` once with each number below `count`. If a call throws, no more are begun, and this
// throws the same.
inline void on_every_core(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    try {
      for (std::size_t at = next++; at < count; at = next++) work(at);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> threads(
      std::min<std::size_t>(std::max(std::thread::hardware_concurrency(), 1U), count));
  for (auto& thread : threads) thread = std::async(std::launch::async, take_turns);
  for (auto& thread : threads) thread.get();
}

}  // namespace lc2
