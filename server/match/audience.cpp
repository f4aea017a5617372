#include "match/audience.hpp"

#include <algorithm>

namespace ttt::server {
namespace {

FrameBody opened(const MatchRecord& record, std::optional<v1::Seat> seat) {
  v1::ServerFrame frame;
  v1::Opened& out = *frame.mutable_opened();
  out.set_match(to_string(record.id));
  out.set_game(record.game->source.name);
  out.set_seat(seat.value_or(v1::SEAT_UNSPECIFIED));
  out.set_created_unix_ms(record.serial / 1000);
  if (record.invite != Invite::kNone && seat == record.game->seats.front()) {
    out.set_invite(to_string(record.invite));
  }
  if (record.clock.initial_ms > 0) describe(record.clock, *out.mutable_clock());
  return frame.SerializeAsString();
}

}  // namespace

std::optional<v1::Seat> Audience::seat_of(const Caller& caller) const {
  for (const v1::Seat seat : kSeats) {
    if (holders_[seat] == caller) return seat;
  }
  return std::nullopt;
}

auto Audience::find_gateway(const Caller& caller) {
  const Gateway::Place place{caller.link, caller.shard};
  const auto found = std::ranges::lower_bound(gateways_, place, {}, &Gateway::place);
  return found != gateways_.end() && found->place == place ? found
                                                           : gateways_.insert(found, {place, 0});
}

void Audience::admit(Context& context, const Match& match, Caller caller,
                     std::optional<v1::Seat> seat, std::uint32_t offset) {
  constexpr std::uint32_t kFirstPieceBytes = 4 << 10;

  ++find_gateway(caller)->viewers;
  if (seat) {
    if (holders_[*seat]) {
      context.outbox.refuse_channel(*holders_[*seat], {v1::ERROR_CODE_SEAT_RESUMED});
    }
    holders_[*seat] = caller;
    holders_[*seat]->reserved_bytes = 0;  // Handed back just below, and only once.
  } else {
    ++spectators_;
  }
  context.outbox.reply(Attached{caller, match.record()->id, !seat, opened(*match.record(), seat),
                                piece(context, match, offset, kFirstPieceBytes)});
}

void Audience::remove(const Detach& detach) {
  const auto gateway = find_gateway(detach.caller);
  if (--gateway->viewers == 0) gateways_.erase(gateway);
  if (detach.is_spectator) --spectators_;
  if (const auto seat = seat_of(detach.caller)) {
    holders_[*seat].reset();
    wants_rematch[*seat] = false;
  }
}

void Audience::broadcast(Context& context, const Match& match) {
  const std::uint32_t offset =
      std::exchange(broadcast_bytes_, static_cast<std::uint32_t>(match.display().size()));
  if (is_empty()) return;
  Broadcast message{match.record()->id, piece(context, match, offset, broadcast_bytes_ - offset)};
  std::vector<ShardIndex> remote_shards;
  for (std::size_t at = 0; at < gateways_.size(); ++at) {
    const auto [link, shard] = gateways_[at].place;
    const bool is_last = at + 1 == gateways_.size();
    if (link != LinkId::kNone) {
      remote_shards.push_back(shard);
      if (!is_last && gateways_[at + 1].place.first == link) continue;
      context.outbox.to_relay(Return{link, std::exchange(remote_shards, {}), message});
    } else if (is_last) {
      return context.outbox.to_gateway(shard, std::move(message));
    } else {
      context.outbox.to_gateway(shard, message);
    }
  }
}

Piece Audience::piece(Context& context, const Match& match, std::uint32_t offset,
                      std::uint32_t most_bytes) const {
  const std::string_view bytes = match.display().substr(offset, most_bytes);
  const bool is_latest = offset + bytes.size() == match.display().size();
  v1::Update& update = *context.update_frame.mutable_update();
  update.set_offset(offset);
  update.mutable_display()->assign(bytes);
  if (is_latest) {
    v1::State& state = *update.mutable_state();
    match.describe(context.limits, context.now, state);
    state.set_spectators(spectators_);
    state.set_store_failing(is_store_failing && !state.has_outcome());
    state.clear_rematch();
    if (rematch != MatchId::kNone) state.set_rematch(to_string(rematch));
    for (v1::Player& player : *state.mutable_players()) {
      player.set_wants_rematch(wants_rematch[player.seat()]);
    }
  } else {
    update.clear_state();
  }
  return {offset, static_cast<std::uint32_t>(bytes.size()), is_latest,
          context.update_frame.SerializeAsString()};
}

}  // namespace ttt::server
