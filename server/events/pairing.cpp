#include "events/pairing.hpp"

#include <algorithm>

#include "ttt/names.hpp"

namespace ttt::server {
namespace {

using Couple = std::pair<Candidate, Candidate>;

bool have_just_met(const Candidate& one, const Candidate& other) {
  return one.history.last_opponent == other.entrant || other.history.last_opponent == one.entrant;
}

// X goes to whoever has had it less, and then to whoever had it less lately.
Pairing seated(const Candidate& one, const Candidate& other) {
  const auto claim = [](const Candidate& each) {
    return std::pair(each.history.balance, each.history.was_last_x);
  };
  return claim(one) <= claim(other) ? Pairing{one.entrant, other.entrant}
                                    : Pairing{other.entrant, one.entrant};
}

// If both are owed the same seat, one of them must go without. That counts like a gap in score.
std::int64_t distance_between(const Candidate& one, const Candidate& other) {
  const std::int64_t first = one.history.balance;
  const std::int64_t second = other.history.balance;
  const std::int64_t owed = first * second > 0 ? std::min(std::abs(first), std::abs(second)) : 0;
  return std::abs(std::int64_t{one.points} - other.points) + owed;
}

// Takes the first candidate out of `free`, along with their best partner if they have one. `cost`
// gives nothing for two who may not meet.
std::pair<Candidate, std::optional<Candidate>> take_first(std::vector<Candidate>& free,
                                                          const auto& cost) {
  const Candidate first = free.front();
  free.erase(free.begin());
  auto best = free.end();
  std::int64_t lowest = INT64_MAX;
  for (auto each = free.begin(); each != free.end() && lowest > 0; ++each) {
    const std::optional<std::int64_t> its_cost = cost(first, *each);
    if (!its_cost || *its_cost >= lowest) continue;
    best = each;
    lowest = *its_cost;
  }
  if (best == free.end()) return {first, std::nullopt};
  const Candidate partner = *best;
  free.erase(best);
  return {first, partner};
}

// Two who have just met may be left over. They can often share the players of another pair.
bool swap_into(std::vector<Couple>& couples, const Couple& left_over) {
  for (auto each = couples.rbegin(); each != couples.rend(); ++each) {
    for (const auto& [one, other] : {*each, Couple(each->second, each->first)}) {
      if (have_just_met(one, left_over.first) || have_just_met(other, left_over.second)) continue;
      *each = {one, left_over.first};
      couples.emplace_back(other, left_over.second);
      return true;
    }
  }
  return false;
}

}  // namespace

void SeatHistory::add(const Pairing& game, v1::Seat own_seat) {
  was_last_x = own_seat == v1::SEAT_X;
  balance += was_last_x ? 1 : -1;
  ++games;
  last_opponent = game[opponent_of(own_seat)];
}

std::vector<Pairing> pair_arena(std::vector<Candidate> free, bool are_others_playing,
                                std::size_t most) {
  std::ranges::sort(free, {},
                    [](const Candidate& each) { return std::pair(-each.waited, each.entrant); });
  const auto cost = [](const Candidate& one, const Candidate& other) {
    return have_just_met(one, other) ? std::nullopt : std::optional(distance_between(one, other));
  };
  std::vector<Couple> couples;
  std::vector<Candidate> left_over;
  while (!free.empty() && couples.size() < most) {
    const auto [first, partner] = take_first(free, cost);
    if (partner) {
      couples.emplace_back(first, *partner);
    } else {
      left_over.push_back(first);
    }
  }
  if (left_over.size() >= 2 && couples.size() < most) {
    const Couple again(left_over[0], left_over[1]);
    const bool should_wait =
        (are_others_playing || !couples.empty()) && again.second.waited < kWaitForNewOpponent;
    if (!swap_into(couples, again) && !should_wait) couples.push_back(again);
  }
  std::vector<Pairing> pairings;
  pairings.reserve(couples.size());
  for (const auto& [one, other] : couples) pairings.push_back(seated(one, other));
  return pairings;
}

std::vector<Pairing> pair_round_robin(std::vector<Candidate> free, const Fixtures& fixtures) {
  const auto cost = [&](const Candidate& one,
                        const Candidate& other) -> std::optional<std::int64_t> {
    const bool as_x = fixtures.is_left({one.entrant, other.entrant});
    const bool as_o = fixtures.is_left({other.entrant, one.entrant});
    if (!as_x && !as_o) return std::nullopt;
    if (as_x && as_o) return 0;
    return have_just_met(one, other) ? 2 : 1;
  };
  std::vector<Pairing> pairings;
  while (!free.empty()) {
    const auto [first, partner] = take_first(free, cost);
    if (!partner) continue;
    const Pairing fairest = seated(first, *partner);
    pairings.push_back(fixtures.is_left(fairest) ? fairest : Pairing{fairest.o, fairest.x});
  }
  return pairings;
}

}  // namespace ttt::server
