#include "load/plan.hpp"

#include <algorithm>
#include <cmath>

namespace ttt::load {
namespace {

constexpr std::size_t kMostPopularMatches = 10;

std::size_t picked_before(double share, std::size_t index) {
  return static_cast<std::size_t>(std::ceil(share * static_cast<double>(index)));
}

std::size_t picked_in(const Plan& plan, double share) {
  return picked_before(share, std::size_t{plan.first_match} + plan.matches) -
         picked_before(share, plan.first_match);
}

double harmonic_number(std::size_t terms) {
  double sum = 0;
  for (std::size_t term = 1; term <= terms; ++term) sum += 1 / static_cast<double>(term);
  return sum;
}

// The popular matches are evenly spaced, so that every thread has some. The second has half the
// audience of the first, the third has a third of it, and so on.
std::size_t audience_before(const Plan& plan, std::size_t match) {
  if (plan.mix.audience == 0) return 0;
  const std::size_t all = std::size_t{plan.matches} + plan.matches_of_other_threads;
  const std::size_t popular = std::min(all, kMostPopularMatches);
  const std::size_t spacing = all / popular;
  const std::size_t passed = std::min(popular, (match + spacing - 1) / spacing);
  return picked_before(plan.mix.audience * (harmonic_number(passed) / harmonic_number(popular)),
                       all);
}

}  // namespace

bool is_among(double share, std::size_t index) {
  return picked_before(share, index + 1) > picked_before(share, index);
}

Plan Plan::share_of(std::uint32_t one_thread) const {
  const auto before = [&](std::uint64_t total, std::uint32_t index) {
    return static_cast<std::uint32_t>(total * index / threads);
  };
  const auto part_of = [&](std::uint32_t total) {
    return before(total, one_thread + 1) - before(total, one_thread);
  };
  Plan share = *this;
  share.thread = one_thread;
  share.first_match = before(matches, one_thread);
  share.matches = part_of(matches);
  share.matches_of_other_threads = matches - share.matches;
  share.connections = part_of(connections);
  share.mix.entrants = part_of(mix.entrants);
  if (moves_per_second) *share.moves_per_second *= static_cast<double>(share.matches) / matches;
  return share;
}

std::size_t Plan::spectators_of(std::size_t match) const {
  return spectators + audience_before(*this, match + 1) - audience_before(*this, match);
}

std::size_t Plan::all_spectators() const {
  return std::size_t{spectators} * matches +
         audience_before(*this, std::size_t{first_match} + matches) -
         audience_before(*this, first_match);
}

std::size_t Plan::visitors() const {
  return picked_in(*this, mix.visitors);
}

std::size_t Plan::people() const {
  const std::size_t players = std::size_t{2} * matches - picked_in(*this, mix.computer);
  return players + mix.entrants + all_spectators() + visitors();
}

std::size_t Plan::sockets() const {
  return connections == 0 ? people() : std::min<std::size_t>(connections, people());
}

}  // namespace ttt::load
