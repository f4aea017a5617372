#include "match/meter.hpp"

namespace ttt::server {
namespace {

Ledger::Holding holding_of(const MatchRecord& record, std::size_t bytes) {
  return {static_cast<std::uint32_t>(bytes),
          !record.game->is_upload() && bytes <= Ledger::kOrdinaryMatchBytes};
}

}  // namespace

void Meter::set_payer(Ledger& ledger, Payer payer) {
  if (payer == payer_) return;
  const Meter before = *this;
  clear(ledger);
  payer_ = payer;
  hold(ledger, before.holding_);
  set_loading(ledger, before.is_loading_);
}

bool Meter::reserve_growth(Ledger& ledger, Payer payer, const MatchState& match) {
  if (payer == Payer::kExempt) {
    set_payer(ledger, payer);
    return true;
  }
  const Ledger::Holding now = holding_of(*match.record(), match.bytes());
  if (!ledger.has_memory(payer, payer == payer_ ? holding_ : Ledger::Holding(), now.is_ordinary)) {
    return false;
  }
  set_payer(ledger, payer);
  if (!now.is_ordinary) hold(ledger, holding_of(*match.record(), now.bytes + match.most_growth()));
  return true;
}

void Meter::weigh(Ledger& ledger, const MatchState& match) {
  hold(ledger, holding_of(*match.record(), match.bytes()));
}

// The server itself pays only for matches that it is about to end, and must always be able to.
void Meter::weigh_unloaded(Ledger& ledger, const MatchRecord& record) {
  hold(ledger, holding_of(record, payer_ == Payer::kServer ? 0 : record.game->own_bytes()));
}

void Meter::set_loading(Ledger& ledger, bool is_loading) {
  if (std::exchange(is_loading_, is_loading) != is_loading) {
    ledger.count_loads(payer_, is_loading ? 1 : -1);
  }
}

void Meter::clear(Ledger& ledger) {
  hold(ledger, {});
  set_loading(ledger, false);
}

void Meter::hold(Ledger& ledger, Ledger::Holding holding) {
  if (holding != holding_) ledger.change_holding(payer_, std::exchange(holding_, holding), holding);
}

}  // namespace ttt::server
