// A match in play. match_loading.cpp has how it comes into memory, and leaves again.
#include "match/match_runner.hpp"

#include <algorithm>

#include "model/assert.hpp"
#include "model/record_items.hpp"
#include "model/rulings.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

std::string_view name_in(const std::optional<Player>& player) {
  return player ? std::string_view(player->name) : "";
}

}  // namespace

MatchState& MatchRunner::state() {
  TTT_ASSERT(match_, "a match with viewers is in memory");
  return *match_;
}

void MatchRunner::handle(const v1::ClientFrame& move, const Request& request) {
  if (move.has_key()) return press(move.key(), request);
  if (move.has_resign()) return resign(move.resign(), request.reply_to);
  TTT_ASSERT(move.has_rematch(), "every kind of move has a handler");
  audience_.offer_rematch(context_, state(), request.reply_to,
                          programs_ ? programs_->uploaded() : UploadedPlayers());
}

void MatchRunner::press(const v1::Key& key, const Request& request) {
  const ReplyTo& from = request.reply_to;
  const std::uint32_t number = key.number();
  const auto byte = static_cast<char>(key.key());
  const auto refuse_key = [&](v1::ErrorCode code) {
    context_.outbox.refuse_request(from, {.code = code, .key_number = number});
  };
  const std::optional<v1::Seat> seat = audience_.seat_of(from);
  if (!seat) return refuse_key(v1::ERROR_CODE_NOT_SEATED);
  if (match_->has_applied(*seat, number)) return context_.outbox.reply(Repeated{from});
  if (const auto objection = match_->objection_to(*seat, number, byte))
    return refuse_key(*objection);
  if (key_) return;  // It is the same key again, and its answer is on the way.

  if (!meter_.reserve_growth(context_.ledger, from.payer, *match_))
    return refuse_key(v1::ERROR_CODE_OVER_BUDGET);
  key_ = audience_.note_request(*seat, from, number);
  held_key_ = byte;
  key_read_at_ = request.read_at;
}

// From here on, nothing depends on who holds the seat.
void MatchRunner::play(v1::Seat seat, char key) {
  if (!match_->is_out_of_keys(seat, context_.limits))
    return save(match_->press(seat, key, context_.now));
  ++context_.counters.key_forfeits;
  save(match_->end(seat, v1::REASON_ABANDONED,
                   fmt::format("{} passed the limit of keys", name_of(seat))));
}

Time MatchRunner::programs_key_at() const {
  if (!is_programs_turn() || !programs_->has_decided(match_->turn())) return kNever;
  return std::max(retry_at_, programs_->key_due_at(record(), audience_.spectators() > 0));
}

void MatchRunner::play_for_program() {
  const v1::Seat seat = match_->turn();
  const std::optional<char> key = programs_->next_key();
  if (!key) {
    save(match_->end(seat, v1::REASON_ABANDONED,
                     fmt::format("{}'s program {}", name_of(seat), programs_->fault())));
  } else if (meter_.reserve_growth(context_.ledger, payer(), *match_)) {
    play(seat, *key);
  } else if (record().is_between_programs()) {
    // With no person in it, no deadline would ever end the match.
    save(match_->end(std::nullopt, v1::REASON_ABANDONED, "its address had no memory to spare"));
  } else {
    retry_at_ = context_.now + kStoreRetryDelay;
  }
}

void MatchRunner::resign(const v1::Resign& request, const ReplyTo& from) {
  if (state().record()->outcome) return context_.outbox.reply(Repeated{from});
  if (const auto seat = audience_.seat_of(from); seat && !resignation_) {
    resignation_ = audience_.note_request(*seat, from);
    is_only_calling_off_ = request.only_if_waiting();
  }
}

void MatchRunner::refuse(std::optional<Audience::Asked>& asked, v1::ErrorCode code) {
  if (asked) audience_.refuse(context_, *std::exchange(asked, std::nullopt), code);
}

void MatchRunner::handle(const Rematched& rematched) {
  if (match_) audience_.settle_rematch(context_, *match_, rematched);
}

void MatchRunner::handle(const Fetch& fetch) {
  context_.outbox.reply(Fetched{
      fetch.reply_to, audience_.piece(context_, state(), fetch.offset, kHistoryPieceBytes)});
}

void MatchRunner::handle(const Misplaced& /*misplaced*/) {
  if (activity_ == Activity::kIdle) audience_.send_back_to_lobby(context_, *match_);
}

void MatchRunner::proceed() {
  if (activity_ == Activity::kSetAside)
    return arrivals_.turn_all_away(context_, id_, v1::ERROR_CODE_MATCH_DAMAGED);
  if (activity_ == Activity::kUnsureIfCreated && retry_at_ <= context_.now) {
    activity_ = Activity::kDormant;
    return save(std::move(change_));
  }
  if (match_ && record().event() != Id::kNone)
    is_hidden_ |= is_hidden(*context_.shared, record().event());
  if (is_hidden_ && match_ && match_->hide()) audience_.show_presence(context_, *match_);
  if (match_ && audience_.presence_due() <= context_.now)
    audience_.show_presence(context_, *match_);
  if (activity_ == Activity::kIdle) carry_on_when_idle();
  if (activity_ == Activity::kDormant) load_if_wanted();
}

// Starts at most one write. The order is that of precedence.
void MatchRunner::carry_on_when_idle() {
  const bool is_live = !record().outcome;
  const bool may_retry = retry_at_ <= context_.now;
  if (is_live && ending_ && may_retry) return save(match_->end_for(*ending_));
  if (is_live && resignation_) {
    const v1::Seat seat = resignation_->seat;
    if (!is_only_calling_off_ || !record().has_opponents()) {
      return save(match_->end(seat, v1::REASON_QUIT, ""));
    }
    if (match_->may_call_off(seat, context_.limits, context_.now)) return save(match_->call_off());
    refuse(resignation_, v1::ERROR_CODE_STARTED);
  }
  // Arrivals come before deadlines, since a player who waited on a slow commit was back in time.
  if (const Player* joining = admit_arrivals()) {
    save(match_->join(*joining));
  } else if (is_record_unsaved_ && may_retry) {
    save({.kind = Change::Kind::kRewritten, .record = match_->record()});
  } else if (const Deadline deadline = next_deadline(); deadline.at <= context_.now) {
    expire(deadline);
  } else if (key_) {
    play(key_->seat, held_key_);
  } else if (programs_key_at() <= context_.now) {
    play_for_program();
  }
}

const Player* MatchRunner::admit_arrivals() {
  if (arrivals_.is_empty()) return nullptr;
  const RecordPtr before = match_->record();
  const Player* joining = arrivals_.admit(context_, *match_, audience_);
  is_record_unsaved_ |= match_->record() != before;  // A seat has been labelled a bot.
  return joining;
}

Deadline MatchRunner::next_deadline() const {
  Deadline deadline = match_->deadline(context_.limits);
  if (deadline.cause == Deadline::Cause::kGrace) {
    deadline.at = std::max(deadline.at, context_.grace_held_until);
  }
  return deadline;
}

void MatchRunner::expire(const Deadline& deadline) {
  if (!match_->awaits_first_move()) {
    if (deadline.cause == Deadline::Cause::kGrace) ++context_.counters.grace_forfeits;
    if (deadline.cause == Deadline::Cause::kIdle) ++context_.counters.idle_forfeits;
  }
  save(match_->end_at(deadline));
}

Time MatchRunner::wake_at() const {
  if (!match_) return activity_ == Activity::kUnsureIfCreated ? retry_at_ : kNever;
  Time at = audience_.presence_due();
  if (activity_ != Activity::kIdle && activity_ != Activity::kDormant) return at;
  if (owes_a_write()) at = std::min(at, retry_at_);
  // Two programs play on with nobody there, so their match is loaded at once.
  const bool plays_by_itself =
      activity_ == Activity::kDormant && record().is_between_programs() && !record().outcome;
  const Time deadline = plays_by_itself ? Time() : std::min(next_deadline().at, programs_key_at());
  return std::min(at, activity_ == Activity::kDormant ? std::max(deadline, retry_at_) : deadline);
}

void MatchRunner::save(Change change) {
  TTT_ASSERT(activity_ == (match_ ? Activity::kIdle : Activity::kDormant),
             "a match has one write under way, and none while it runs");
  activity_ = Activity::kSaving;
  change_ = std::move(change);
  if (change_.kind == Change::Kind::kKey) {
    // After a failed write the record goes too, in case that write had ended the match after all.
    return context_.outbox.to_store(
        Save{match_->record(), is_record_unsaved_, change_.key, match_->key_count()});
  }
  if (is_hidden_) change_.record = hidden(change_.record);
  std::vector<Item> items =
      items_following_from(*change_.record, change_.absent, context_.settings.unix_microseconds());
  if (change_.kind == Change::Kind::kCreated && programs_)
    std::ranges::move(items_for(programs_->uploaded(), id_), std::back_inserter(items));
  context_.outbox.to_store(Save{.record = change_.record,
                                .can_wait = match_ && audience_.is_empty() && arrivals_.is_empty(),
                                .items = std::move(items)});
}

void MatchRunner::handle(const Saved& saved) {
  using enum Saved::Fate;
  TTT_ASSERT(activity_ == Activity::kSaving, "the store answers each write once");
  if (saved.fate == kUnknown || saved.fate == kClashed) return save_failed(saved.fate);
  TTT_ASSERT(match_ || saved.fate == kCommitted, "a new match has not ended");
  if (saved.fate == kAlreadyEnded && !record().outcome) {
    change_ = {.kind = Change::Kind::kEnded, .record = saved.ending};
  }
  const bool was_failing = std::exchange(audience_.is_store_failing, false);
  is_record_unsaved_ = false;
  activity_ = Activity::kIdle;
  switch (change_.kind) {
    case Change::Kind::kCreated:
      match_.emplace(change_.record, context_.now);
      is_new_ = true;
      return start_machine();
    case Change::Kind::kKey:
      if (programs_) programs_->note_key(match_->turn());
      match_->apply(change_, context_.now);
      return start_machine();
    case Change::Kind::kJoined:
      match_->apply(change_, context_.now);
      // The player is seated first, so as never to be shown as away.
      admit_arrivals();
      return announce();
    case Change::Kind::kEnded:
      match_->apply(change_, context_.now);
      refuse(key_, v1::ERROR_CODE_MATCH_OVER);
      meter_.weigh(context_.ledger, *match_);
      announce();
      tell_readers();
      return audience_.broadcast(context_, *match_);
    case Change::Kind::kRewritten:
      if (record().outcome) return tell_readers();
      if (!was_failing) return;
      match_->restart_timers(context_.now);
      audience_.broadcast(context_, *match_);
  }
}

// The write may have been committed all the same. So the record is written again each second, which
// either puts the store right or shows that the match has ended there.
void MatchRunner::save_failed(Saved::Fate fate) {
  constexpr v1::ErrorCode kCode = v1::ERROR_CODE_STORE_UNAVAILABLE;
  retry_at_ = context_.now + kStoreRetryDelay;
  if (change_.kind == Change::Kind::kCreated) {
    // A reader must know for certain whether the match exists.
    if (fate == Saved::Fate::kUnknown && !change_.record->readers.empty()) {
      activity_ = Activity::kUnsureIfCreated;
      return;
    }
    // After a clash the lobby will try again, with another ID, serial and invite.
    return give_up(fate == Saved::Fate::kClashed ? v1::ERROR_CODE_UNKNOWN_MATCH : kCode);
  }
  activity_ = Activity::kIdle;
  audience_.is_store_failing = true;
  is_record_unsaved_ = true;
  if (record().outcome) return;

  refuse(key_, kCode);
  meter_.weigh(context_.ledger, *match_);
  if (change_.kind == Change::Kind::kJoined) arrivals_.turn_first_away(context_, id_, kCode);
  if (change_.kind == Change::Kind::kEnded) refuse(resignation_, kCode);
  match_->restart_timers(context_.now);
  audience_.broadcast(context_, *match_);
}

Payer MatchRunner::payer() const {
  const bool is_paid_apart = is_programs_turn() && record().programs_payer != Payer::kServer;
  return is_paid_apart ? record().programs_payer : meter_.payer();
}

void MatchRunner::tell_readers() const {
  for (const Id reader : record().readers) context_.outbox.to_actor(reader, ResultWaiting{});
}

void MatchRunner::run_slice() {
  if (activity_ == Activity::kQueuedToLoad) return load();
  if (is_programs_turn()) {
    return context_.ledger.charge_for_machine(
        payer(), programs_->think(match_->turn(), record(), match_->display(), context_));
  }
  run_machine();
}

void MatchRunner::start_machine() {
  activity_ = Activity::kRunning;
  const Ledger& ledger = context_.ledger;
  if (!ledger.has_had_its_turn(payer()) && !ledger.is_overdrawn(payer())) run_machine();
}

void MatchRunner::run_machine() {
  using enum MatchState::Progress;
  if (match_->is_replaying() && !may_replay_further()) return;
  Counters& counters = context_.counters;
  const std::uint64_t instructions_before = match_->instructions();
  const std::uint64_t effort_before = match_->effort();
  const MatchState::Progress progress = match_->run(MatchState::kSliceInstructions, context_.now);
  counters.guest_instructions += match_->instructions() - instructions_before;
  context_.ledger.charge_for_machine(
      payer(), price::of(match_->effort() - effort_before, price::kInstruction));
  if (progress == kRunning) return;
  activity_ = Activity::kIdle;
  if (progress == kContradicted) return set_aside("its keys do not fit its record");
  meter_.weigh(context_.ledger, *match_);

  if (std::exchange(key_, std::nullopt)) {
    ++counters.moves;
    counters.move_latency.add(context_.settings.stopwatch() - key_read_at_);
  }
  // The result follows from keys that are committed, so it is shown at once and saved afterwards.
  is_record_unsaved_ |= progress == kEndedByGame;
  audience_.broadcast(context_, *match_);
  if (std::exchange(is_new_, false) || progress == kEndedByGame) announce();
}

// The match has been created, has begun or has ended.
void MatchRunner::announce() {
  audience_.report(context_, *match_);
  const MatchRecord& now = record();
  if (now.outcome) {
    ++context_.counters.matches_ended[now.outcome->reason];
    context_.settings.log.info("match {} ended: result={} reason={} keys={}{}{}", to_string(id_),
                               name_of(now.outcome->result), name_of(now.outcome->reason),
                               match_->key_count(), now.outcome->detail.empty() ? "" : ": ",
                               now.outcome->detail);
  } else if (now.phase() == v1::PHASE_PLAYING) {
    ++context_.counters.matches_started;
    context_.settings.log.info("match {} started: game={} x={:?} o={:?}", to_string(id_),
                               now.game->source.name, name_in(now.players.x),
                               name_in(now.players.o));
  }
}

}  // namespace ttt::server
