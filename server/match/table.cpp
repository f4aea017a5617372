#include "match/table.hpp"

#include <algorithm>

#include "ttt/names.hpp"

namespace ttt::server {
namespace {

// About a tenth of a millisecond: the longest that one guest keeps other matches waiting.
constexpr std::uint64_t kSliceInstructions = 50'000;

constexpr Duration kStoreRetryDelay = std::chrono::seconds(1);

std::string_view name_in(const std::optional<Player>& player) {
  return player ? std::string_view(player->name) : "";
}

}  // namespace

void Table::handle(Create& create) {
  save(std::move(create.record));
}

void Table::handle(Restore& restore) {
  announced_record_ = restore.record;
  match_.emplace(std::move(restore.record), context_.now);
}

void Table::handle(const Press& press) {
  const auto refuse_key = [&](v1::ErrorCode code) {
    context_.outbox.refuse_request(press.caller, {.code = code, .key_number = press.number});
  };
  const std::optional<v1::Seat> seat = audience_.seat_of(press.caller);
  if (!seat) return refuse_key(v1::ERROR_CODE_NOT_SEATED);
  if (match_->has_applied(*seat, press.number)) {
    return context_.outbox.reply(Repeated{press.caller});
  }
  if (const auto objection = match_->objection_to(*seat, press.number, press.key)) {
    return refuse_key(*objection);
  }
  if (pending_key_) return;  // The same key again: its answer is on the way.

  proceed();  // A deadline may have passed since the last wake-up.
  if (activity_ == Activity::kIdle && match_->is_out_of_keys(*seat, context_.limits)) {
    ++context_.tally.key_forfeits;
    save(match_->ended(seat, v1::REASON_ABANDONED,
                       fmt::format("{} passed the limit of keys", name_of(*seat))));
  }
  if (activity_ != Activity::kIdle) {
    late_keys_[*seat] = press.number;  // The match is being ended, which may yet fail.
    return;
  }

  pending_key_ = {*seat, press.number, match_->log_entry(press.key, context_.now), press.read_at};
  activity_ = Activity::kSaving;
  context_.outbox.to_store(
      Save{match_->record(), is_record_unsaved_, pending_key_->entry, match_->key_count()});
}

void Table::handle(const Resign& resign) {
  if (record().outcome) return context_.outbox.reply(Repeated{resign.caller});
  if (!resigning_) resigning_ = audience_.seat_of(resign.caller);
}

void Table::handle(const OfferRematch& offer) {
  const std::optional<v1::Seat> seat = audience_.seat_of(offer.caller);
  if (!seat) return;  // It was resumed elsewhere, and has been told.
  if (!record().outcome) return refuse(*seat, {v1::ERROR_CODE_MATCH_NOT_OVER});
  if (!record().has_opponents()) {
    return refuse(*seat, {v1::ERROR_CODE_BAD_REQUEST, "a rematch needs an opponent"});
  }
  if (audience_.wants_rematch[*seat] || audience_.rematch != MatchId::kNone) {
    return context_.outbox.reply(Repeated{offer.caller});
  }
  audience_.wants_rematch[*seat] = true;
  audience_.broadcast(context_, *match_);
  context_.outbox.to_lobby(
      RematchWanted{match_->record(), audience_.wants_rematch[opponent_of(*seat)]});
}

void Table::handle(const Rematched& rematched) {
  if (audience_.is_empty()) return;
  if (const auto* code = std::get_if<v1::ErrorCode>(&rematched.result)) {
    for (const v1::Seat seat : kSeats) refuse(seat, {*code});
    audience_.wants_rematch = {};
  } else {
    audience_.rematch = std::get<MatchId>(rematched.result);
  }
  audience_.broadcast(context_, *match_);
}

void Table::handle(const Fetch& fetch) {
  context_.outbox.reply(
      Fetched{fetch.caller, audience_.piece(context_, *match_, fetch.offset, kHistoryPieceBytes)});
}

void Table::handle(const FetchSteps& fetch) {
  v1::ServerFrame frame;
  match_->describe_steps(fetch.first, *frame.mutable_step_list());
  context_.outbox.reply(Answer{fetch.caller, frame.SerializeAsString()});
}

void Table::handle(const Inspect& inspect) {
  if (!inspector_) inspector_ = std::make_unique<Inspector>(record());
  inspector_->ask(inspect, *match_, context_.outbox);
}

void Table::handle(const Saved& saved) {
  audience_.is_store_failing = !saved.is_committed;
  if (saved.has_clashed && !match_) {
    activity_ = Activity::kDormant;
    return turn_all_away(v1::ERROR_CODE_UNKNOWN_MATCH);  // The lobby will pick other names.
  }
  if (!saved.is_committed) return save_failed();
  is_record_unsaved_ = false;
  activity_ = Activity::kRunning;
  if (pending_key_) {
    match_->append(pending_key_->entry);
  } else if (!match_) {
    match_.emplace(std::move(pending_record_), context_.now);
  } else {
    match_->replace(std::move(pending_record_), context_.now);
    activity_ = Activity::kIdle;
    if (match_->record() == announced_record_) return;  // An ending that was shown already.
    // A player who has just joined is seated first, so as never to be shown as away.
    if (!record().outcome) return admit_arrivals();
    refuse_late_keys(v1::ERROR_CODE_MATCH_OVER);
    announce_record();
    return audience_.broadcast(context_, *match_);
  }
  run_guest();
}

void Table::save_failed() {
  constexpr v1::ErrorCode kCode = v1::ERROR_CODE_STORE_UNAVAILABLE;
  const RecordPtr lost = std::move(pending_record_);
  if (!match_) {
    activity_ = Activity::kDormant;
    return turn_all_away(kCode);
  }
  activity_ = Activity::kIdle;
  is_record_unsaved_ = true;
  retry_at_ = context_.now + kStoreRetryDelay;
  if (record().outcome) return;

  refuse_late_keys(kCode);
  if (pending_key_) {
    refuse(pending_key_->seat, {.code = kCode, .key_number = pending_key_->number});
    pending_key_.reset();
  } else if (!lost->outcome) {
    turn_away(std::move(arrivals_.front()), kCode);  // The player who was joining.
    arrivals_.erase(arrivals_.begin());
  } else if (resigning_) {
    refuse(*std::exchange(resigning_, std::nullopt), {kCode});
  }
  match_->restart_timers(context_.now);
  audience_.broadcast(context_, *match_);
}

void Table::handle(Loaded& loaded) {
  if (!loaded.record) {
    activity_ = Activity::kDormant;
    if (match_) match_->restart_timers(context_.now);
    return turn_all_away(loaded.has_failed ? v1::ERROR_CODE_STORE_UNAVAILABLE
                                           : v1::ERROR_CODE_UNKNOWN_MATCH);
  }
  if (!match_) {
    // Every live match has a table, so this is one whose creation was reported lost.
    if (!loaded.record->outcome) {
      activity_ = Activity::kDormant;
      return turn_all_away(v1::ERROR_CODE_UNKNOWN_MATCH);
    }
    announced_record_ = loaded.record;
    match_.emplace(std::move(loaded.record), context_.now);
  }
  for (const LoggedKey key : loaded.keys) match_->append(key);
  activity_ = Activity::kRunning;
  run_guest();
}

void Table::run_slice() {
  activity_ == Activity::kRunning ? run_guest() : inspector_->run_slice(*match_, context_.outbox);
}

void Table::run_guest() {
  const RecordPtr record_before = match_->record();
  const std::uint64_t instructions_before = match_->instructions();
  const bool is_over = match_->run(kSliceInstructions, context_.now);
  context_.tally.guest_instructions += match_->instructions() - instructions_before;
  if (!is_over) return;

  activity_ = Activity::kIdle;
  // The keys that led to this ending are committed, so it can be shown before it is saved.
  is_record_unsaved_ |= match_->record() != record_before;
  if (pending_key_) {
    ++context_.tally.moves;
    context_.tally.move_latency.add(context_.settings.stopwatch() - pending_key_->read_at);
    pending_key_.reset();
  }
  audience_.broadcast(context_, *match_);
  announce_record();
}

void Table::proceed() {
  if (inspector_ && !inspector_->is_busy() && audience_.is_empty()) inspector_.reset();
  if (presence_due_ <= context_.now) {
    presence_due_ = kNever;
    audience_.broadcast(context_, *match_);
    report();
  }
  if (activity_ == Activity::kIdle) carry_on_when_idle();
  if (activity_ == Activity::kDormant && (!arrivals_.empty() || wake_at() <= context_.now)) {
    activity_ = Activity::kLoading;
    context_.outbox.to_store(Load{id_});
  }
}

void Table::carry_on_when_idle() {
  if (resigning_ && !record().outcome) return save(match_->ended(resigning_, v1::REASON_QUIT, ""));
  admit_arrivals();  // Before deadlines: a player who waited on a slow commit was back in time.
  if (activity_ != Activity::kIdle) return;
  if (const Deadline deadline = next_deadline(); deadline.at <= context_.now) {
    expire(deadline);
  } else if (record().outcome && is_record_unsaved_ && retry_at_ <= context_.now) {
    save(match_->record());
  }
}

Deadline Table::next_deadline() const {
  Deadline deadline = match_->deadline(context_.limits);
  if (deadline.cause == Deadline::Cause::kGrace) {
    deadline.at = std::max(deadline.at, context_.grace_held_until);
  }
  return deadline;
}

void Table::expire(const Deadline& deadline) {
  const std::string_view who = deadline.loser ? name_of(*deadline.loser) : "everyone";
  const auto abandon = [&](std::string detail) {
    save(match_->ended(deadline.loser, v1::REASON_ABANDONED, std::move(detail)));
  };
  switch (deadline.cause) {
    case Deadline::Cause::kClock: return save(match_->ended(deadline.loser, v1::REASON_CLOCK, ""));
    case Deadline::Cause::kWaiting: return abandon("nobody played for too long");
    case Deadline::Cause::kGrace:
      ++context_.tally.grace_forfeits;
      return abandon(fmt::format("{} stayed away too long", who));
    case Deadline::Cause::kIdle:
      ++context_.tally.idle_forfeits;
      return abandon(fmt::format("{} took too long to move", who));
  }
}

Time Table::wake_at() const {
  if (!match_ || (activity_ != Activity::kIdle && activity_ != Activity::kDormant)) {
    return presence_due_;
  }
  const Time retry = record().outcome && is_record_unsaved_ ? retry_at_ : kNever;
  return std::min({presence_due_, retry, next_deadline().at});
}

bool Table::is_done() const {
  return activity_ == Activity::kIdle && record().outcome && !is_record_unsaved_ &&
         audience_.is_empty() && !inspector_;
}

void Table::save(RecordPtr record) {
  pending_record_ = record;
  activity_ = Activity::kSaving;
  context_.outbox.to_store(Save{std::move(record)});
}

void Table::announce_record() {
  const RecordPtr before = std::exchange(announced_record_, match_->record());
  if (before == announced_record_) return;
  report();
  const MatchRecord& now = record();
  if (now.outcome) {
    ++context_.tally.matches_ended[now.outcome->reason];
    context_.settings.log.info("match {} ended: result={} reason={} keys={}{}{}", to_string(id_),
                               name_of(now.outcome->result), name_of(now.outcome->reason),
                               match_->key_count(), now.outcome->detail.empty() ? "" : ": ",
                               now.outcome->detail);
  } else if (now.phase() == v1::PHASE_PLAYING) {
    ++context_.tally.matches_started;
    context_.settings.log.info("match {} started: game={} x={:?} o={:?}", to_string(id_),
                               now.game->source.name, name_in(now.players.x),
                               name_in(now.players.o));
  }
}

void Table::report() {
  context_.outbox.to_lobby(Report{match_->record(), audience_.spectators(),
                                  audience_.holder(record().game->seats.front()).has_value()});
}

void Table::refuse_late_keys(v1::ErrorCode code) {
  for (const v1::Seat seat : kSeats) {
    if (const std::uint32_t number = std::exchange(late_keys_[seat], 0)) {
      refuse(seat, {.code = code, .key_number = number});
    }
  }
}

void Table::refuse(v1::Seat seat, Refusal refusal) {
  if (const auto& holder = audience_.holder(seat)) {
    context_.outbox.refuse_request(*holder, std::move(refusal));
  }
}

}  // namespace ttt::server
