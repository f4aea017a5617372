#pragma once

#include <cstddef>

namespace ttt::server {

// With thousands of matches, each has left the cache by its next move. Asking for a whole batch's
// memory first lets those misses overlap, instead of waiting for them one by one.
inline void prefetch(const void* start, std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  for (std::size_t at = 0; at < bytes + kCacheLine - 1; at += kCacheLine) {
    __builtin_prefetch(static_cast<const char*>(start) + at);
  }
}

}  // namespace ttt::server
