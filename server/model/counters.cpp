#include "model/counters.hpp"

#include <functional>

namespace ttt::server {
namespace {

void add_each(auto& totals, const auto& counts) {
  std::ranges::transform(totals, counts, totals.begin(), std::plus());
}

}  // namespace

Counters& Counters::operator+=(const Counters& other) {
  for (const auto count : {&Counters::connections,
                           &Counters::channels,
                           &Counters::spectators,
                           &Counters::live_matches,
                           &Counters::matches_in_memory,
                           &Counters::timers,
                           &Counters::connections_accepted,
                           &Counters::matches_started,
                           &Counters::moves,
                           &Counters::guest_instructions,
                           &Counters::grace_forfeits,
                           &Counters::idle_forfeits,
                           &Counters::key_forfeits,
                           &Counters::nodes,
                           &Counters::nodes_linked,
                           &Counters::matches_adopted,
                           &Counters::updates_relayed,
                           &Counters::leases,
                           &Counters::match_bytes,
                           &Counters::damaged_matches,
                           &Counters::addresses_slowed,
                           &Counters::nanoseconds_charged}) {
    this->*count += other.*count;
  }
  add_each(matches_ended, other.matches_ended);
  add_each(refusals, other.refusals);
  add_each(move_latency.counts, other.move_latency.counts);
  move_latency.total_seconds += other.move_latency.total_seconds;
  return *this;
}

}  // namespace ttt::server
