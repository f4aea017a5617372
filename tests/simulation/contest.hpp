// The checks on an event, which compare what it has counted with the matches in the store.
#pragma once

#include "simulation/servers.hpp"

namespace ttt::simulation {

class Contest {
 public:
  Contest(Servers& servers, const Rumours& rumours, Counts& counts)
      : servers_(servers), rumours_(rumours), counts_(counts) {}

  // Call it after every turn.
  void audit();
  // Once the event has finished, and before any damaged match is repaired.
  void audit_standings();

 private:
  Servers& servers_;
  const Rumours& rumours_;
  Counts& counts_;
  std::map<server::MatchId, server::Serial> first_seen_ended_;
};

}  // namespace ttt::simulation
