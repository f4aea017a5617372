// The format says what a store may hold, and which rules new matches follow. It rises by one with
// each release that stores something which the release before would misread. A new value of an enum
// that is stored, such as a Reason, is such a thing.
//
// One server raises its store's format when it starts. In a cluster, each node records the newest
// format that it knows, and the format rises once every node knows the next one. Until then, code
// that needs the next format must either do without it or refuse with `needs_upgrade`.
#pragma once

#include <cstdint>

namespace ttt::server {

enum class Format : std::uint8_t {
  kVersion01 = 1,
  // Uploads and rulings. A result must begin at the start of a word, and counts only after a key. A
  // program of one seat may simply halt.
  kVersion02 = 2,
  // Items and actors. Nobody loses by time or absence until each player has made a first move.
  kVersion03 = 3,
};

inline constexpr Format kNewestFormat = Format::kVersion03;

}  // namespace ttt::server
