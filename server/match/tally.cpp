#include "match/tally.hpp"

#include <functional>

namespace ttt::server {
namespace {

void add_each(auto& totals, const auto& counts) {
  std::ranges::transform(totals, counts, totals.begin(), std::plus());
}

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  for (const auto count :
       {&Tally::connections, &Tally::channels, &Tally::spectators, &Tally::live_matches,
        &Tally::matches_in_memory, &Tally::timers, &Tally::connections_accepted,
        &Tally::matches_started, &Tally::moves, &Tally::guest_instructions, &Tally::grace_forfeits,
        &Tally::idle_forfeits, &Tally::key_forfeits, &Tally::nodes, &Tally::nodes_linked,
        &Tally::matches_adopted, &Tally::updates_relayed, &Tally::leases}) {
    this->*count += other.*count;
  }
  add_each(matches_ended, other.matches_ended);
  add_each(refusals, other.refusals);
  add_each(move_latency.counts, other.move_latency.counts);
  move_latency.total_seconds += other.move_latency.total_seconds;
  return *this;
}

}  // namespace ttt::server
