#include "match/match_runner.hpp"

#include <algorithm>

#include "match/questions.hpp"
#include "model/assert.hpp"
#include "ttt/framing.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

// About a tenth of a millisecond: the longest that one machine keeps other matches waiting.
constexpr std::uint64_t kMachineSlice = 50'000;

constexpr Duration kStoreRetryDelay = std::chrono::seconds(1);
constexpr Duration kUnloadDelay = std::chrono::seconds(10);  // Long enough to reconnect.

std::string_view name_in(const std::optional<Player>& player) {
  return player ? std::string_view(player->name) : "";
}

}  // namespace

MatchRunner::MatchRunner(Context& context, MatchId id) : context_(context), id_(id) {
  if (context.rulings->find(Ruling::on(id, Ruling::Kind::kEnd)) != nullptr)
    ending_ = End::Cause::kOperator;
  is_hidden_ = context.rulings->find(Ruling::on(id, Ruling::Kind::kHide)) != nullptr;
}

MatchState& MatchRunner::state() {
  TTT_ASSERT(match_, "a match with viewers is in memory");
  return *match_;
}

void MatchRunner::handle(const Request& request) {
  const ReplyTo& from = request.reply_to;
  const MatchState& match = state();
  v1::ClientFrame& frame = context_.request_frame;
  if (!parse_frame(request.frame, frame)) frame.Clear();  // An older node saw nothing wrong in it.
  switch (frame.body_case()) {
    case v1::ClientFrame::kKey: return press(frame.key(), request);
    case v1::ClientFrame::kResign: return resign(frame.resign(), from);
    case v1::ClientFrame::kRematch: return offer_rematch(from);
    case v1::ClientFrame::kInspect:
    case v1::ClientFrame::kSeek:
    case v1::ClientFrame::kPeek:
      if (!inspector_) inspector_ = std::make_unique<Inspector>(match);
      return inspector_->ask(frame, from, context_.outbox);
    default:
      const std::optional<v1::ServerFrame> answer = answer_question(frame, match, audience_);
      // Even a small piece takes going through all of it.
      if (frame.has_read_program())
        context_.outbox.charge(from,
                               price::of(answer->program_piece().size(), price::kByteWritten));
      if (answer) return context_.outbox.answer(from, *answer);
      frame.Clear();
      context_.outbox.refuse_request(from, misdirected(frame));
  }
}

void MatchRunner::press(const v1::Key& key, const Request& request) {
  const ReplyTo& from = request.reply_to;
  const std::uint32_t number = key.number();
  const auto byte = static_cast<char>(key.key());
  const std::optional<v1::Seat> seat = audience_.seat_of(from);
  if (seat && match_->has_applied(*seat, number)) return context_.outbox.reply(Repeated{from});
  if (const auto objection =
          seat ? match_->objection_to(*seat, number, byte) : v1::ERROR_CODE_NOT_SEATED) {
    return context_.outbox.refuse_request(from, {.code = *objection, .key_number = number});
  }
  if (key_) return;  // The same key again: its answer is on the way.

  sponsor_.become(context_, from);
  if (!sponsor_.is_match_small() && sponsor_.is_over_limit(context_)) {
    return context_.outbox.refuse_request(
        from, {.code = v1::ERROR_CODE_OVER_BUDGET, .key_number = number});
  }

  proceed();  // A deadline may have passed since the last wake-up.
  if (activity_ == Activity::kIdle && match_->is_out_of_keys(*seat, context_.limits)) {
    ++context_.counters.key_forfeits;
    save(match_->end(seat, v1::REASON_ABANDONED,
                     fmt::format("{} passed the limit of keys", name_of(*seat))));
  }
  key_ = {*seat, from.request, number};
  key_read_at_ = request.read_at;
  // Otherwise the match is being ended, which may yet fail.
  if (activity_ == Activity::kIdle) save(match_->press(*seat, byte, context_.now));
}

void MatchRunner::resign(const v1::Resign& request, const ReplyTo& from) {
  if (record().outcome) return context_.outbox.reply(Repeated{from});
  if (const auto seat = audience_.seat_of(from); seat && !resignation_) {
    resignation_ = {*seat, from.request};
    is_only_calling_off_ = request.only_if_waiting();
  }
}

void MatchRunner::offer_rematch(const ReplyTo& from) {
  Outbox& outbox = context_.outbox;
  const std::optional<v1::Seat> seat = audience_.seat_of(from);
  if (!seat) return;  // It was resumed elsewhere, and has been told.
  if (!record().outcome) return outbox.refuse_request(from, {v1::ERROR_CODE_MATCH_NOT_OVER});
  if (!record().has_opponents()) {
    return outbox.refuse_request(from, {v1::ERROR_CODE_BAD_REQUEST, "a rematch needs an opponent"});
  }
  rematch_requests_[*seat] = from.request;
  if (audience_.wants_rematch[*seat] || audience_.rematch != MatchId::kNone) {
    return outbox.reply(Repeated{from});
  }
  audience_.wants_rematch[*seat] = true;
  audience_.broadcast(context_, *match_);
  outbox.to_lobby(RematchWanted{match_->record(), audience_.wants_rematch[opponent_of(*seat)]});
}

void MatchRunner::refuse(const std::optional<Move>& move, v1::ErrorCode code) {
  if (!move || !audience_.holder(move->seat)) return;
  ReplyTo holder = *audience_.holder(move->seat);
  holder.request = move->request;
  context_.outbox.refuse_request(holder, {.code = code, .key_number = move->key_number});
}

void MatchRunner::handle(const Detach& detach) {
  if (inspector_) inspector_->forget(detach.reply_to, context_.outbox);
  audience_.remove(context_, state(), detach);
}

void MatchRunner::handle(const Rematched& rematched) {
  if (audience_.is_empty()) return;
  if (const auto* code = std::get_if<v1::ErrorCode>(&rematched.result)) {
    for (const v1::Seat seat : kSeats) refuse(Move{seat, rematch_requests_[seat]}, *code);
    audience_.wants_rematch = {};
  } else {
    audience_.rematch = std::get<MatchId>(rematched.result);
  }
  audience_.broadcast(context_, *match_);
}

void MatchRunner::handle(const Fetch& fetch) {
  context_.outbox.reply(Fetched{
      fetch.reply_to, audience_.piece(context_, state(), fetch.offset, kHistoryPieceBytes)});
}

void MatchRunner::handle(const Misplaced& /*misplaced*/) {
  if (activity_ == Activity::kIdle) audience_.send_back_to_lobby(context_, *match_);
}

void MatchRunner::handle(Restore& restore) {
  audience_.is_abandoned = restore.record->is_abandoned_when_restored();
  match_.emplace(std::move(restore.record), context_.now);
}

void MatchRunner::handle(Create& create) {
  save({.kind = Change::Kind::kCreated, .record = std::move(create.record)});
}

void MatchRunner::save(Change change) {
  TTT_ASSERT(activity_ == (match_ ? Activity::kIdle : Activity::kDormant),
             "a match has one write under way, and none while it runs");
  activity_ = Activity::kSaving;
  change_ = std::move(change);
  if (is_hidden_ && change_.record) change_.record = hidden(change_.record);
  context_.outbox.to_store(
      change_.kind == Change::Kind::kKey
          ? Save{match_->record(), is_record_unsaved_, change_.key, match_->key_count()}
          : Save{.record = change_.record,
                 .can_wait = match_ && audience_.is_empty() && arrivals_.is_empty()});
}

void MatchRunner::handle(const Saved& saved) {
  TTT_ASSERT(activity_ == Activity::kSaving, "the store answers each write once");
  audience_.is_store_failing = !saved.is_committed;
  if (!saved.is_committed) return save_failed(saved.has_clashed);
  is_record_unsaved_ = false;
  activity_ = Activity::kIdle;
  switch (change_.kind) {
    case Change::Kind::kCreated:
      match_.emplace(change_.record, context_.now);
      is_new_ = true;
      if (!arrivals_.is_empty()) sponsor_.become(context_, arrivals_.first());
      return start_machine();
    case Change::Kind::kKey: match_->apply(change_, context_.now); return start_machine();
    case Change::Kind::kJoined:
      match_->apply(change_, context_.now);
      // The player is seated first, so as never to be shown as away.
      arrivals_.admit(context_, *match_, audience_);
      return announce();
    case Change::Kind::kEnded:
      match_->apply(change_, context_.now);
      refuse(std::exchange(key_, std::nullopt), v1::ERROR_CODE_MATCH_OVER);
      announce();
      return audience_.broadcast(context_, *match_);
    case Change::Kind::kEndedByGame: return;
  }
}

void MatchRunner::save_failed(bool has_clashed) {
  constexpr v1::ErrorCode kCode = v1::ERROR_CODE_STORE_UNAVAILABLE;
  // After a clash the lobby will pick other names.
  if (change_.kind == Change::Kind::kCreated) {
    return give_up(has_clashed ? v1::ERROR_CODE_UNKNOWN_MATCH : kCode);
  }
  activity_ = Activity::kIdle;
  is_record_unsaved_ = true;
  retry_at_ = context_.now + kStoreRetryDelay;
  if (change_.kind == Change::Kind::kEndedByGame) return;

  refuse(std::exchange(key_, std::nullopt), kCode);
  if (change_.kind == Change::Kind::kJoined) arrivals_.turn_first_away(context_, id_, kCode);
  if (change_.kind == Change::Kind::kEnded)
    refuse(std::exchange(resignation_, std::nullopt), kCode);
  match_->restart_timers(context_.now);
  audience_.broadcast(context_, *match_);
}

void MatchRunner::handle(Loaded& loaded) {
  TTT_ASSERT(activity_ == Activity::kLoading, "the store answers each read once");
  if (!loaded.damage.empty()) return set_aside(std::move(loaded.damage));
  if (!loaded.record && !loaded.has_failed && match_) {
    if (!record().outcome) return set_aside("its row is missing");
    match_.reset();  // Retention has removed it.
  }
  if (!loaded.record) {
    retry_at_ = context_.now + kStoreRetryDelay;
    if (match_) match_->restart_timers(context_.now);
    return give_up(loaded.has_failed ? v1::ERROR_CODE_STORE_UNAVAILABLE
                                     : v1::ERROR_CODE_UNKNOWN_MATCH);
  }
  if (!match_) {
    // Every live match has a runner, so this is one whose creation was reported lost.
    if (!loaded.record->outcome) return give_up(v1::ERROR_CODE_UNKNOWN_MATCH);
    match_.emplace(std::move(loaded.record), context_.now);
  }
  match_->load(loaded.keys);
  sponsor_.charge(context_, price::of(loaded.keys.size(), price::kKeyLoaded));
  start_machine();
}

void MatchRunner::give_up(v1::ErrorCode code) {
  activity_ = Activity::kDormant;
  sponsor_.weigh(context_, 0);
  if (!match_ && code != v1::ERROR_CODE_MATCH_DAMAGED) context_.outbox.to_lobby(Forgotten{id_});
  arrivals_.turn_all_away(context_, id_, code);
}

void MatchRunner::handle(const SetAside& /*set_aside*/) {
  if (is_void()) activity_ = Activity::kSetAside;
}

// Nothing of it is written again. A live one stays, to tell whoever comes.
void MatchRunner::set_aside(std::string why) {
  TTT_ASSERT(audience_.is_empty(), "a match is checked before anyone sees it");
  const bool is_live = match_ && !record().outcome;
  context_.outbox.to_lobby(Damage{id_, std::move(why)});
  match_.reset();
  give_up(v1::ERROR_CODE_MATCH_DAMAGED);
  if (is_live) activity_ = Activity::kSetAside;
}

void MatchRunner::run_slice() {
  activity_ == Activity::kRunning ? run_machine() : inspector_->run_slice(context_.outbox);
}

void MatchRunner::start_machine() {
  activity_ = Activity::kRunning;
  if (!sponsor_.has_had_its_turn(context_)) run_machine();
}

void MatchRunner::run_machine() {
  using enum MatchState::Progress;
  Counters& counters = context_.counters;
  const std::uint64_t instructions_before = match_->instructions();
  const MatchState::Progress progress = match_->run(kMachineSlice, context_.now);
  const std::uint64_t instructions = match_->instructions() - instructions_before;
  counters.guest_instructions += instructions;
  sponsor_.charge(context_, price::of(instructions + match_->overhead(), price::kInstruction) +
                                price::of(audience_.spectators(), price::kDelivery));
  sponsor_.weigh(context_, match_->bytes());
  activity_ = progress == kRunning ? Activity::kRunning : Activity::kIdle;
  if (progress == kContradicted) return set_aside("its keys do not fit its record");
  if (match_->is_replaying() && !arrivals_.is_empty() && !sponsor_.is_match_small() &&
      sponsor_.is_over_limit(context_)) {
    match_->unload();
    return give_up(v1::ERROR_CODE_OVER_BUDGET);
  }
  if (progress == kRunning) return;

  if (std::exchange(key_, std::nullopt)) {
    ++counters.moves;
    counters.move_latency.add(context_.settings.stopwatch() - key_read_at_);
  }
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

void MatchRunner::proceed() {
  if (inspector_ && !inspector_->is_busy()) inspector_.reset();
  if (activity_ == Activity::kSetAside)
    return arrivals_.turn_all_away(context_, id_, v1::ERROR_CODE_MATCH_DAMAGED);
  if (is_hidden_ && match_ && match_->hide()) audience_.show_presence(context_, *match_);
  if (match_ && audience_.presence_due() <= context_.now)
    audience_.show_presence(context_, *match_);
  if (activity_ == Activity::kIdle) carry_on_when_idle();
  unload_if_unused();
  if (activity_ == Activity::kDormant) load_if_wanted();
}

void MatchRunner::load_if_wanted() {
  if (arrivals_.is_empty() && wake_at() > context_.now) return;
  if (!arrivals_.is_empty()) sponsor_.become(context_, arrivals_.first());
  if (!match_ && sponsor_.is_over_limit(context_)) return give_up(v1::ERROR_CODE_OVER_BUDGET);
  activity_ = Activity::kLoading;
  context_.outbox.to_store(Load{id_});
}

// One in play between two has deadlines that depend on its machine, and soon ends if they are away.
void MatchRunner::unload_if_unused() {
  const bool is_unused =
      activity_ == Activity::kIdle && audience_.is_empty() && !is_record_unsaved_ &&
      context_.settings.has_store &&
      (record().outcome ? !sponsor_.is_match_small() : !record().has_opponents());
  unload_at_ = is_unused ? std::min(unload_at_, context_.now + kUnloadDelay) : kNever;
  if (!is_unused || (context_.now < unload_at_ && !record().outcome)) return;
  unload_at_ = kNever;
  match_->unload();
  sponsor_.weigh(context_, 0);
  activity_ = Activity::kDormant;
}

bool MatchRunner::owes_a_write() const {
  return record().outcome ? is_record_unsaved_ : ending_.has_value();
}

void MatchRunner::carry_on_when_idle() {
  if (ending_ && !record().outcome && retry_at_ <= context_.now) {
    return save(match_->end(std::nullopt, v1::REASON_ABANDONED,
                            ending_ == End::Cause::kOperator
                                ? "the server's operator ended it"
                                : "it had been left, and gave way to a new match"));
  }
  if (is_only_calling_off_ && record().has_opponents()) {
    refuse(std::exchange(resignation_, std::nullopt), v1::ERROR_CODE_STARTED);
  }
  if (resignation_ && !record().outcome) {
    return save(match_->end(resignation_->seat, v1::REASON_QUIT, ""));
  }
  // Before deadlines: a player who waited on a slow commit was back in time.
  if (const Player* joining = arrivals_.admit(context_, *match_, audience_)) {
    save(match_->join(*joining));
  } else if (const Deadline deadline = next_deadline(); deadline.at <= context_.now) {
    expire(deadline);
  } else if (record().outcome && is_record_unsaved_ && retry_at_ <= context_.now) {
    save({.kind = Change::Kind::kEndedByGame, .record = match_->record()});
  }
}

Deadline MatchRunner::next_deadline() const {
  Deadline deadline = match_->deadline(context_.limits);
  if (deadline.cause == Deadline::Cause::kGrace) {
    deadline.at = std::max(deadline.at, context_.grace_held_until);
  }
  return deadline;
}

void MatchRunner::expire(const Deadline& deadline) {
  const std::string_view who = deadline.loser ? name_of(*deadline.loser) : "everyone";
  const auto abandon = [&](std::string detail) {
    save(match_->end(deadline.loser, v1::REASON_ABANDONED, std::move(detail)));
  };
  if (match_->has_never_begun()) {
    return save(
        match_->end(std::nullopt, v1::REASON_ABANDONED, "its players were never there together"));
  }
  switch (deadline.cause) {
    case Deadline::Cause::kClock: return save(match_->end(deadline.loser, v1::REASON_CLOCK, ""));
    case Deadline::Cause::kWaiting: return abandon("nobody played for too long");
    case Deadline::Cause::kGrace:
      ++context_.counters.grace_forfeits;
      return abandon(fmt::format("{} stayed away too long", who));
    case Deadline::Cause::kIdle:
      ++context_.counters.idle_forfeits;
      return abandon(fmt::format("{} took too long to move", who));
  }
}

Time MatchRunner::wake_at() const {
  if (!match_) return kNever;
  if (activity_ != Activity::kIdle && activity_ != Activity::kDormant)
    return audience_.presence_due();
  return std::min({audience_.presence_due(), owes_a_write() ? retry_at_ : kNever, unload_at_,
                   next_deadline().at});
}

bool MatchRunner::is_done() const {
  return (activity_ == Activity::kIdle || activity_ == Activity::kDormant) && record().outcome &&
         !is_record_unsaved_ && audience_.is_empty();
}

}  // namespace ttt::server
