// How a MatchRunner's match comes into memory, and leaves again. Loading a match means reading its
// keys from the store, and replaying them on a new machine.
#include "match/match_runner.hpp"
#include "model/assert.hpp"

namespace ttt::server {

void MatchRunner::handle(Create& create) {
  if (create.first) arrivals_.add(context_, id_, std::move(*create.first));
  meter_.set_payer(context_.ledger, create.payer);
  if (create.payer != Payer::kExempt &&
      !meter_.reserve_growth(context_.ledger, create.payer,
                             MatchState(create.record, context_.now))) {
    return give_up(v1::ERROR_CODE_OVER_BUDGET);
  }
  programs_ = SeatedPrograms::for_match(*create.record, std::move(create.uploaded));
  save({.kind = Change::Kind::kCreated, .record = std::move(create.record)});
}

void MatchRunner::handle(Restore& restore) {
  audience_.is_abandoned = !restore.record->has_opponents();
  match_.emplace(std::move(restore.record), context_.now);
}

void MatchRunner::arrive(Arrivals::Arrival arrival) {
  // Nobody should have to wait for a load on another's empty budget.
  const bool is_loading =
      activity_ == Activity::kQueuedToLoad || (match_ && match_->is_replaying());
  if (is_loading && !context_.ledger.can_work(payer())) {
    meter_.set_payer(context_.ledger, Arrivals::reply_to_of(arrival).payer);
  }
  arrivals_.add(context_, id_, std::move(arrival));
}

void MatchRunner::load_if_wanted() {
  if (arrivals_.is_empty() && wake_at() > context_.now) return;
  meter_.set_payer(context_.ledger,
                   arrivals_.is_empty() ? Payer::kServer : arrivals_.first().payer);
  activity_ = Activity::kQueuedToLoad;
  if (context_.ledger.can_work(payer())) load();
}

void MatchRunner::load() {
  activity_ = Activity::kLoading;
  meter_.set_loading(context_.ledger, true);
  context_.outbox.to_store(Load{id_});
}

void MatchRunner::handle(Loaded& loaded) {
  TTT_ASSERT(activity_ == Activity::kLoading, "the store answers each read once");
  meter_.set_loading(context_.ledger, false);
  if (!loaded.damage.empty()) return set_aside(std::move(loaded.damage));
  if (loaded.has_failed) return give_up(v1::ERROR_CODE_STORE_UNAVAILABLE);
  if (!loaded.record && match_ && !record().outcome) return set_aside("its row is missing");
  // Every live match has a runner, so a live one that has none is one whose creation was refused.
  if (!loaded.record || (!match_ && !loaded.record->outcome)) {
    match_.reset();
    return give_up(v1::ERROR_CODE_UNKNOWN_MATCH);
  }
  if (!match_) match_.emplace(std::move(loaded.record), context_.now);
  if (loaded.rematch != MatchId::kNone) audience_.rematch = loaded.rematch;
  match_->load(loaded.keys);
  programs_ = SeatedPrograms::for_match(record(), std::move(loaded.uploaded));
  context_.ledger.charge_for_machine(payer(), price::of(loaded.keys.size(), price::kKeyLoaded));
  if (may_replay_further()) start_machine();
}

// Before each slice of a replay.
bool MatchRunner::may_replay_further() {
  // If the payer has no room for the match, it falls to the first who waits for it and has.
  if (!meter_.reserve_growth(context_.ledger, payer(), *match_)) {
    while (!arrivals_.is_empty() &&
           !meter_.reserve_growth(context_.ledger, arrivals_.first().payer, *match_)) {
      arrivals_.turn_first_away(context_, id_, v1::ERROR_CODE_OVER_BUDGET);
    }
    if (arrivals_.is_empty()) {
      give_up(v1::ERROR_CODE_OVER_BUDGET);
      return false;
    }
  }
  constexpr int kSlicesBetweenChecks = 64;
  if (++slices_replayed_ % kSlicesBetweenChecks == 0) arrivals_.check_still_waiting(context_, id_);
  return true;
}

void MatchRunner::handle(const Withdraw& withdraw) {
  if (!match_ || !match_->is_replaying()) return;
  arrivals_.withdraw(context_, id_, withdraw.reply_to);
  if (!arrivals_.is_empty()) {
    meter_.set_payer(context_.ledger, arrivals_.first().payer);
  } else if (payer() != Payer::kServer) {
    unload();
  }
}

// The match could not be created or loaded.
void MatchRunner::give_up(v1::ErrorCode code) {
  if (match_) {
    unload();
    retry_at_ = context_.now + kStoreRetryDelay;
    if (code == v1::ERROR_CODE_STORE_UNAVAILABLE) match_->restart_timers(context_.now);
  } else {
    activity_ = Activity::kDormant;
    meter_.clear(context_.ledger);
    if (code != v1::ERROR_CODE_MATCH_DAMAGED) context_.outbox.to_lobby(Forgotten{id_, code});
  }
  arrivals_.turn_all_away(context_, id_, code);
}

void MatchRunner::handle(const SetAside& /*set_aside*/) {
  if (is_void()) activity_ = Activity::kSetAside;
}

// A damaged match is never written again. A live one stays in memory, to tell whoever comes.
void MatchRunner::set_aside(std::string why) {
  TTT_ASSERT(audience_.is_empty(), "a match is checked before anyone sees it");
  const bool is_live = match_ && !record().outcome;
  context_.outbox.to_lobby(Damage{id_, std::move(why)});
  match_.reset();
  give_up(v1::ERROR_CODE_MATCH_DAMAGED);
  if (is_live) activity_ = Activity::kSetAside;
}

// A match of two in play is kept, since its deadlines depend on its machine. If both players stay
// away it soon ends. A small finished match is kept too, since it costs little.
bool MatchRunner::can_unload() const {
  return activity_ == Activity::kIdle && audience_.is_empty() && !is_record_unsaved_ &&
         context_.settings.has_store &&
         (record().outcome ? !meter_.is_small() : !record().has_opponents());
}

void MatchRunner::unload() {
  match_->unload();
  programs_.reset();
  meter_.weigh_unloaded(context_.ledger, record());
  activity_ = Activity::kDormant;
}

bool MatchRunner::is_done() const {
  return (activity_ == Activity::kIdle || activity_ == Activity::kDormant) && record().outcome &&
         !is_record_unsaved_ && audience_.is_empty();
}

}  // namespace ttt::server
