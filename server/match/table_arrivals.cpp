// How players and spectators come to a Table, and leave it.
#include <algorithm>

#include "match/table.hpp"

namespace ttt::server {
namespace {

constexpr std::size_t kMostArrivalsWaiting = 20'000;

// A crowd arriving one by one must not cost an update to everyone for each.
constexpr Duration kPresenceDelay{500};

}  // namespace

void Table::wait_for_turn(Arrival arrival) {
  if (arrivals_.size() >= kMostArrivalsWaiting) {
    return turn_away(std::move(arrival), v1::ERROR_CODE_BUSY);
  }
  arrivals_.push_back(std::move(arrival));
}

void Table::admit_arrivals() {
  if (arrivals_.empty()) return;
  const auto first_waiting = std::ranges::find_if_not(arrivals_, [this](const Arrival& arrival) {
    return std::visit([this](const auto& each) { return admit(each); }, arrival);
  });
  arrivals_.erase(arrivals_.begin(), first_waiting);
  arrivals_.shrink_to_fit();
}

// Returns false while the player must wait for the seat to be saved.
bool Table::admit(const Enter& enter) {
  const SeatRequest& request = enter.request;
  if (record().seat_of(request.player.token)) {
    admit(Attach{request.caller, request.player.token});
    will_ask_again_ = true;
    return true;
  }

  const bool is_expected =
      record().invite != Invite::kNone || audience_.holder(record().game->seats.front());
  if (record().phase() == v1::PHASE_WAITING && is_expected) {
    save(match_->joined_by(request.player));
    return false;
  }
  report();
  context_.outbox.to_lobby(TurnedAway{id_, request});
  return true;
}

bool Table::admit(const Attach& attach) {
  const std::optional<v1::Seat> seat =
      attach.token ? record().seat_of(*attach.token) : std::nullopt;
  if (attach.token && !seat) {
    turn_away(attach, v1::ERROR_CODE_WRONG_TOKEN);
  } else if (seat && audience_.holder(*seat) &&
             attach.caller.is_older_than(*audience_.holder(*seat))) {
    turn_away(attach, v1::ERROR_CODE_SEAT_RESUMED);
  } else if (!seat && !record().outcome && audience_.spectators() >= context_.limits.spectators) {
    turn_away(attach, v1::ERROR_CODE_TOO_MANY_SPECTATORS);
  } else if (attach.offset > match_->display().size()) {
    turn_away(attach, v1::ERROR_CODE_BAD_OFFSET);
  } else {
    if (seat && !audience_.holder(*seat)) {
      match_->arrive(*seat, context_.now);
      audience_.broadcast(context_, *match_);
    }
    audience_.admit(context_, *match_, attach.caller, seat,
                    static_cast<std::uint32_t>(attach.offset));
    if (!seat) announce_presence_soon();
    if (seat) will_ask_again_ = false;
    if (seat && record().waits_to_be_paired()) report();
    announce_record();
  }
  return true;
}

void Table::handle(const Detach& detach) {
  const std::optional<v1::Seat> seat = audience_.seat_of(detach.caller);
  audience_.remove(detach);
  if (detach.is_spectator) announce_presence_soon();
  if (!seat) return;
  match_->leave(*seat, context_.now);
  if (detach.is_excused) match_->excuse(*seat);
  if (record().outcome) return announce_presence_soon();  // The other is probably leaving too.
  audience_.broadcast(context_, *match_);
  if (record().waits_to_be_paired()) report();
}

void Table::handle(const Misplaced& /*misplaced*/) {
  if (activity_ != Activity::kIdle || record().phase() != v1::PHASE_WAITING || !will_ask_again_) {
    return;
  }
  if (const std::optional<Caller> holder = audience_.unseat(record().game->seats.front())) {
    context_.outbox.refuse_channel(
        *holder, {v1::ERROR_CODE_MATCH_MOVING, "someone else is waiting, so you are being paired"});
    match_->leave(record().game->seats.front(), context_.now);
    report();
  }
}

void Table::announce_presence_soon() {
  presence_due_ = std::min(presence_due_, context_.now + kPresenceDelay);
}

void Table::turn_away(Arrival arrival, v1::ErrorCode code) {
  if (auto* enter = std::get_if<Enter>(&arrival)) {
    // The lobby may know of another match, if this one has only been forgotten.
    const bool is_final = code != v1::ERROR_CODE_UNKNOWN_MATCH;
    context_.outbox.to_lobby(
        TurnedAway{id_, std::move(enter->request), is_final ? std::optional(code) : std::nullopt});
  } else {
    context_.outbox.refuse_channel(std::get<Attach>(arrival).caller, {code});
  }
}

void Table::turn_all_away(v1::ErrorCode code) {
  if (!match_) context_.outbox.to_lobby(Forgotten{id_});
  for (Arrival& arrival : std::exchange(arrivals_, {})) turn_away(std::move(arrival), code);
}

}  // namespace ttt::server
