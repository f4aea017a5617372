#include "match/audience.hpp"

#include <algorithm>

#include "model/assert.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

FrameBody opened(const MatchRecord& record, std::optional<v1::Seat> seat) {
  v1::ServerFrame frame;
  v1::Opened& out = *frame.mutable_opened();
  out.set_match(to_string(record.id));
  out.set_game(record.game->source.name);
  out.set_seat(seat.value_or(v1::SEAT_UNSPECIFIED));
  out.set_created_unix_ms(record.serial / 1000);
  if (seat && record.game->seats.size() > 1) out.set_quit_keys(record.game->quit_keys);
  out.set_has_rules(!record.game->source.rules.empty());
  if (record.event() != Id::kNone) out.set_event(to_string(record.event()));
  if (record.game->seed_address) out.set_seed(record.seed);
  if (record.invite != Invite::kNone && seat == record.game->seats.front()) {
    out.set_invite(to_string(record.invite));
  }
  if (record.clock.initial_ms > 0) describe(record.clock, *out.mutable_clock());
  return frame.SerializeAsString();
}

}  // namespace

std::optional<v1::Seat> Audience::seat_of(const ReplyTo& reply_to) const {
  for (const v1::Seat seat : kSeats) {
    if (holders_[seat] == reply_to) return seat;
  }
  return std::nullopt;
}

std::optional<v1::ErrorCode> Audience::objection_to(const Attach& attach,
                                                    std::optional<v1::Seat> seat,
                                                    const MatchState& match,
                                                    const Context& context) const {
  if (attach.token && !match.record()->seat_of(*attach.token)) return v1::ERROR_CODE_WRONG_TOKEN;
  if (seat && holders_[*seat] && attach.reply_to.is_older_than(*holders_[*seat])) {
    return v1::ERROR_CODE_SEAT_RESUMED;
  }
  if (!seat && !match.record()->outcome &&
      !viewers_.has_place_for_spectator(context, match.record()->id, attach.reply_to.payer)) {
    return v1::ERROR_CODE_TOO_MANY_SPECTATORS;
  }
  if (attach.offset > match.display().size()) return v1::ERROR_CODE_BAD_OFFSET;
  return std::nullopt;
}

void Audience::admit(Context& context, MatchState& match, const Attach& attach, Purpose purpose) {
  constexpr std::uint32_t kFirstPieceBytes = 4 << 10;
  const RecordPtr before = match.record();
  const MatchRecord& record = *before;
  std::optional<v1::Seat> seat = attach.token ? record.seat_of(*attach.token) : std::nullopt;
  if (seat && record.is_program(*seat)) seat.reset();  // Whoever seated a program only watches it.
  if (const auto objection = objection_to(attach, seat, match, context)) {
    return context.outbox.refuse_channel(attach.reply_to, {*objection});
  }

  if (seat && attach.is_bot && match.label_as_bot(*seat)) show_presence_soon(context.now);
  if (!seat) {
    show_presence_soon(context.now);
  } else if (holders_[*seat]) {
    context.outbox.refuse_channel(*holders_[*seat], {v1::ERROR_CODE_SEAT_RESUMED});
  } else {
    match.arrive(*seat, context.now);
    broadcast(context, match);
  }
  if (seat) {
    holders_[*seat] = attach.reply_to.unasked();
    ++holder_numbers_[*seat];
    rematch_requests_[*seat].reset();
    will_ask_again_ = purpose == Purpose::kToPlay;
    TTT_ASSERT(holders_.x != holders_.o, "a channel holds one seat");
  }
  viewers_.add(context, record.id, attach.reply_to, !seat);
  context.outbox.reply(
      Attached{attach.reply_to, record.id, !seat, opened(record, seat),
               piece(context, match, static_cast<std::uint32_t>(attach.offset), kFirstPieceBytes)});
  if (seat && (std::exchange(is_abandoned, false) || record.waits_for_anyone())) {
    report(context, match);
  }
}

void Audience::remove(Context& context, MatchState& match, const Detach& detach) {
  viewers_.remove(context, match.record()->id, detach);
  if (detach.is_spectator) show_presence_soon(context.now);
  const std::optional<v1::Seat> seat = seat_of(detach.reply_to);
  if (!seat) return;
  holders_[*seat].reset();
  wants_rematch_[*seat] = false;
  match.leave(*seat, context.now);
  if (detach.is_excused) match.excuse(*seat);
  // The other is probably leaving too.
  if (match.record()->outcome) return show_presence_soon(context.now);
  broadcast(context, match);
  is_abandoned = !match.record()->has_opponents();
  if (is_abandoned) report(context, match);
}

// The seat is freed at once. Its holder stays a viewer until it is removed.
void Audience::send_back_to_lobby(Context& context, MatchState& match) {
  const v1::Seat seat = match.record()->game->seats.front();
  if (match.record()->phase() != v1::PHASE_WAITING || !will_ask_again_ || !holders_[seat]) return;
  context.outbox.refuse_channel(
      *std::exchange(holders_[seat], std::nullopt),
      {v1::ERROR_CODE_MATCH_MOVING, "someone else is waiting, so you are being paired"});
  match.leave(seat, context.now);
  is_abandoned = true;
  report(context, match);
}

void Audience::refuse(Context& context, const Asked& asked, v1::ErrorCode code) const {
  if (!holders_[asked.seat]) return;
  ReplyTo holder = *holders_[asked.seat];
  if (asked.holder_number == holder_numbers_[asked.seat]) holder.request = asked.request;
  context.outbox.refuse_request(holder, {.code = code, .key_number = asked.key_number});
}

void Audience::offer_rematch(Context& context, const MatchState& match, const ReplyTo& from,
                             const UploadedPlayers& uploaded) {
  Outbox& outbox = context.outbox;
  const std::optional<v1::Seat> seat = seat_of(from);
  if (!seat) return;  // The seat was resumed elsewhere, and this channel has been told.
  if (!match.record()->outcome) return outbox.refuse_request(from, {v1::ERROR_CODE_MATCH_NOT_OVER});
  if (!match.record()->has_opponents()) {
    return outbox.refuse_request(from, bad_request("a rematch needs an opponent"));
  }
  if (match.record()->event() != Id::kNone)
    return outbox.refuse_request(from,
                                 bad_request("in an event, the server chooses who plays next"));
  rematch_requests_[*seat] = from.request;
  if (wants_rematch_[*seat] || rematch != MatchId::kNone) return outbox.reply(Repeated{from});
  wants_rematch_[*seat] = true;
  broadcast(context, match);
  const v1::Seat other = opponent_of(*seat);
  const bool by_both = wants_rematch_[other] || match.record()->is_program(other);
  outbox.to_lobby(RematchWanted{match.record(), by_both, from.payer, uploaded});
}

void Audience::settle_rematch(Context& context, const MatchState& match,
                              const Rematched& rematched) {
  if (const auto* code = std::get_if<v1::ErrorCode>(&rematched.result)) {
    for (const v1::Seat seat : kSeats) {
      refuse(context, note_request(seat, {.request = rematch_requests_[seat]}), *code);
    }
    wants_rematch_ = {};
  } else {
    rematch = std::get<MatchId>(rematched.result);
  }
  broadcast(context, match);
}

void Audience::report(Context& context, const MatchState& match) const {
  context.outbox.to_lobby(Report{
      match.record(), spectators(), holders_[match.record()->game->seats.front()].has_value(),
      is_abandoned && !match.record()->outcome && !match.record()->has_opponents()});
}

// A crowd arriving one by one must not cost an update to everyone for each.
void Audience::show_presence_soon(Time now) {
  presence_due_ = std::min(presence_due_, now + Duration(500));
}

void Audience::show_presence(Context& context, const MatchState& match) {
  presence_due_ = kNever;
  broadcast(context, match);
  report(context, match);
}

void Audience::broadcast(Context& context, const MatchState& match) {
  const std::uint32_t offset =
      std::exchange(broadcast_bytes_, static_cast<std::uint32_t>(match.display().size()));
  if (is_empty()) return;
  viewers_.broadcast(context.outbox, {match.record()->id,
                                      piece(context, match, offset, broadcast_bytes_ - offset)});
}

Piece Audience::piece(Context& context, const MatchState& match, std::uint32_t offset,
                      std::uint32_t most_bytes) const {
  const std::string_view bytes = match.display().substr(offset, most_bytes);
  const bool is_latest = offset + bytes.size() == match.display().size();
  v1::Update& update = *context.update_frame.mutable_update();
  update.set_offset(offset);
  update.mutable_display()->assign(bytes);
  if (is_latest) {
    v1::State& state = *update.mutable_state();
    match.describe(context.limits, context.now, state);
    state.set_spectators(spectators());
    state.set_store_failing(is_store_failing && !state.has_outcome());
    state.clear_rematch();
    if (rematch != MatchId::kNone) state.set_rematch(to_string(rematch));
    for (v1::Player& player : *state.mutable_players()) {
      player.set_wants_rematch(wants_rematch_[player.seat()]);
    }
  } else {
    update.clear_state();
  }
  return {offset, static_cast<std::uint32_t>(bytes.size()), is_latest,
          context.update_frame.SerializeAsString()};
}

}  // namespace ttt::server
