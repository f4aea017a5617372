// What the operator has decided. Rulings are state, not events: every shard of every node has them
// all, and applies them to whatever it holds now or loads later.
#pragma once

#include <limits>
#include <memory>
#include <tuple>
#include <vector>

#include "model/record.hpp"

namespace ttt::server {

struct Ruling {
  enum class Kind : std::uint8_t { kEnd = 1, kHide = 2, kBan = 3 };  // Stored.

  static constexpr Serial kForEver = std::numeric_limits<Serial>::max();

  Kind kind;
  // The range of networks that a ban covers. For the others, both are the match's ID.
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  Serial until = kForEver;  // One that has run out is no longer kept, which is how a ban is lifted.

  static Ruling on(MatchId match, Kind kind) {
    return {kind, static_cast<std::uint64_t>(match), static_cast<std::uint64_t>(match)};
  }
  bool is_ban_at(Serial now) const { return kind == Kind::kBan && now < until; }
  auto subject() const { return std::tuple(kind, first, last); }
  bool operator==(const Ruling&) const = default;
};

class Rulings {
 public:
  static constexpr std::size_t kMost = 20'000;

  Rulings() = default;
  explicit Rulings(std::vector<Ruling> all);

  const std::vector<Ruling>& all() const { return all_; }
  const Ruling* find(const Ruling& on_same_subject) const;
  bool bans(std::uint64_t network, Serial now) const;
  Rulings with(const Ruling& ruling, Serial now) const;

 private:
  std::vector<Ruling> all_;  // In order of subject.
};

using RulingsPtr = std::shared_ptr<const Rulings>;

}  // namespace ttt::server
