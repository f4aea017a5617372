#include "match/meter.hpp"

namespace ttt::server {

void Meter::set_payer(Ledger& ledger, Payer payer) {
  if (payer == payer_) return;
  const Meter before = *this;
  clear(ledger);
  payer_ = payer;
  set_bytes(ledger, before.bytes_);
  set_loading(ledger, before.is_loading_);
}

bool Meter::reserve_growth(Ledger& ledger, const MatchState& match) {
  if (payer_ == Payer::kExempt) return true;
  const std::size_t bytes = match.bytes();
  const bool is_ordinary =
      !match.record()->game->is_upload() && bytes <= Ledger::kOrdinaryMatchBytes;
  if (!ledger.has_memory(payer_, bytes_, is_ordinary)) return false;
  if (!is_ordinary) set_bytes(ledger, bytes + match.most_growth());
  return true;
}

// The server itself pays only for matches that it is about to end, and must always be able to.
void Meter::weigh_unloaded(Ledger& ledger, const MatchRecord& record) {
  set_bytes(ledger, payer_ == Payer::kServer ? 0 : record.game->own_bytes());
}

void Meter::set_loading(Ledger& ledger, bool is_loading) {
  if (std::exchange(is_loading_, is_loading) != is_loading) {
    ledger.count_loads(payer_, is_loading ? 1 : -1);
  }
}

void Meter::clear(Ledger& ledger) {
  set_bytes(ledger, 0);
  set_loading(ledger, false);
}

void Meter::set_bytes(Ledger& ledger, std::size_t bytes) {
  const std::size_t before = std::exchange(bytes_, static_cast<std::uint32_t>(bytes));
  if (bytes_ != before) ledger.move_bytes(payer_, before, bytes_);
}

}  // namespace ttt::server
