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

  // Call this before the machine runs. Returns false if the payer has no memory to spare.
  // Otherwise, unless the match is ordinary (see Ledger), it counts the most that the match could
  // grow to. That stops many matches from passing this check at once and then all growing.
  bool reserve_growth(Ledger& ledger, const MatchState& match);
  // Counts what the match holds now, in place of any reservation.
  void weigh(Ledger& ledger, const MatchState& match) { set_bytes(ledger, match.bytes()); }
  void weigh_unloaded(Ledger& ledger, const MatchRecord& record);
  void set_loading(Ledger& ledger, bool is_loading);
  void clear(Ledger& ledger);

  bool is_small() const { return bytes_ <= Ledger::kOrdinaryMatchBytes; }

 private:
  void set_bytes(Ledger& ledger, std::size_t bytes);

  Payer payer_ = Payer::kServer;
  std::uint32_t bytes_ = 0;
  bool is_loading_ = false;
};

}  // namespace ttt::server
