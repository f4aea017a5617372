// Keeps a match's entries in the ledger. A match's payer is whoever last set it to work. The payer
// is charged for its instructions, and its memory counts towards the payer's limit.
#pragma once

#include "match/match_state.hpp"
#include "model/ledger.hpp"

namespace ttt::server {

class Meter {
 public:
  Payer payer() const { return payer_; }
  void set_payer(Ledger& ledger, Payer payer);

  // Call this before the machine runs for `payer`. Returns false, and changes nothing, if that
  // payer has no memory to spare. Otherwise the match becomes theirs. Unless the match is ordinary
  // (see Ledger), the most that it could grow to is counted. That stops many matches from passing
  // this check at once and then all growing.
  bool reserve_growth(Ledger& ledger, Payer payer, const MatchState& match);
  // Counts what the match holds now, in place of any reservation.
  void weigh(Ledger& ledger, const MatchState& match);
  void weigh_unloaded(Ledger& ledger, const MatchRecord& record);
  void set_loading(Ledger& ledger, bool is_loading);
  void clear(Ledger& ledger);

  bool is_small() const { return holding_.bytes <= Ledger::kOrdinaryMatchBytes; }

 private:
  void hold(Ledger& ledger, Ledger::Holding holding);

  Payer payer_ = Payer::kServer;
  Ledger::Holding holding_;
  bool is_loading_ = false;
};

}  // namespace ttt::server
