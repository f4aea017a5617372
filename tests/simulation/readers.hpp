// The simulation's actors, and its operator. It makes two tallies, makes matches that name them as
// readers, and checks what they have counted against the order in which the store took the endings.
#pragma once

#include "simulation/servers.hpp"

namespace ttt::simulation {

class Readers {
 public:
  Readers(Dice& dice, Servers& servers, Rumours& rumours, Counts& counts)
      : dice_(dice), servers_(servers), rumours_(rumours), counts_(counts) {}

  void act();
  // With `is_final`, every result must have been counted, and every shard have the shared items.
  void audit(bool is_final);
  std::size_t stored_count(const std::string& tally) const;

 private:
  void make_match(server::Shard& shard, bool is_for_entrants);
  bool is_live(server::MatchId match) const;
  void audit_shared();

  Dice& dice_;
  Servers& servers_;
  Rumours& rumours_;
  Counts& counts_;
  std::vector<server::Id> tallies_;
  server::MatchId for_entrants_ = server::MatchId::kNone;
  std::vector<server::MatchId> unattended_;
  std::vector<server::Item> said_to_be_stored_;
};

}  // namespace ttt::simulation
