#pragma once

#include <cstdint>

namespace ttt::server {

// The finaliser of SplitMix64. Every node must get the same hash, whatever it was built with.
inline std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

}  // namespace ttt::server
