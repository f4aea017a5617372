#include "model/record.hpp"

#include <algorithm>

#include "ttt/names.hpp"

namespace ttt::server {

v1::Phase MatchRecord::phase() const {
  if (outcome) return v1::PHASE_FINISHED;
  return has_opponents() || game->seats.size() == 1 ? v1::PHASE_PLAYING : v1::PHASE_WAITING;
}

std::optional<v1::Seat> MatchRecord::seat_of(const TokenDigest& token) const {
  for (const v1::Seat seat : kSeats) {
    if (players[seat] && players[seat]->token == token) return seat;
  }
  return std::nullopt;
}

int MatchRecord::uploaded_players() const {
  return static_cast<int>(std::ranges::count_if(
      kSeats, [this](v1::Seat seat) { return program_in(seat) == Player::Program::kUploaded; }));
}

std::uint32_t MatchRecord::wins(v1::Seat seat) const {
  return players[seat]->earlier_wins + (outcome && outcome->result == win_for(seat) ? 1 : 0);
}

std::uint32_t MatchRecord::draws() const {
  return earlier_draws + (outcome && outcome->result == v1::RESULT_DRAW ? 1 : 0);
}

RecordPtr hidden(const RecordPtr& record) {
  const auto has_name = [&](v1::Seat seat) {
    return record->players[seat] && !record->players[seat]->name.empty();
  };
  if (!record->is_listed && std::ranges::none_of(kSeats, has_name)) return record;
  auto copy = std::make_shared<MatchRecord>(*record);
  copy->is_listed = false;
  for (const v1::Seat seat : kSeats) {
    if (has_name(seat)) copy->players[seat]->name.clear();
  }
  return copy;
}

void describe(const TimeControl& clock, v1::Clock& out) {
  out.set_initial_ms(clock.initial_ms);
  out.set_increment_ms(clock.increment_ms);
}

void describe(const Outcome& outcome, v1::Outcome& out) {
  out.set_result(outcome.result);
  out.set_reason(outcome.reason);
  out.set_detail(outcome.detail);
}

void describe(const MatchRecord& record, v1::MatchSummary& out) {
  out.set_match(to_string(record.id));
  out.set_game(record.game->source.name);
  out.set_phase(record.phase());
  out.set_created_unix_ms(record.serial / 1000);
  if (record.players.x) out.set_x_name(record.players.x->name);
  if (record.players.o) out.set_o_name(record.players.o->name);
  if (record.players.x && record.players.x->is_bot) out.set_x_bot(true);
  if (record.players.o && record.players.o->is_bot) out.set_o_bot(true);
  if (record.players.x && record.players.x->tag != Tag::kNone)
    out.set_x_tag(to_string(record.players.x->tag));
  if (record.players.o && record.players.o->tag != Tag::kNone)
    out.set_o_tag(to_string(record.players.o->tag));
  if (record.event() != Id::kNone) out.set_event(to_string(record.event()));
  if (record.is_open && record.waits_for_anyone()) out.set_invite(to_string(record.invite));
  if (record.outcome) describe(*record.outcome, *out.mutable_outcome());
  if (record.clock.initial_ms > 0) describe(record.clock, *out.mutable_clock());
}

}  // namespace ttt::server
