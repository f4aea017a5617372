#include "match/arrivals.hpp"

#include <algorithm>

namespace ttt::server {
namespace {

constexpr std::size_t kMostArrivalsWaiting = 20'000;

void turn_away(Outbox& outbox, MatchId match, Arrivals::Arrival& arrival, v1::ErrorCode code) {
  auto* enter = std::get_if<Enter>(&arrival);
  if (enter == nullptr) return outbox.refuse_channel(std::get<Attach>(arrival).reply_to, {code});
  // The lobby may know of another match, if this one has only been forgotten.
  const bool is_final = code != v1::ERROR_CODE_UNKNOWN_MATCH;
  outbox.to_lobby(
      TurnedAway{match, std::move(enter->request), is_final ? std::optional(code) : std::nullopt});
}

}  // namespace

const ReplyTo& Arrivals::reply_to_of(const Arrival& arrival) {
  const auto* enter = std::get_if<Enter>(&arrival);
  return enter != nullptr ? enter->request.reply_to : std::get<Attach>(arrival).reply_to;
}

void Arrivals::add(Context& context, MatchId match, Arrival arrival) {
  if (waiting_.size() < kMostArrivalsWaiting) return waiting_.push_back(std::move(arrival));
  turn_away(context.outbox, match, arrival, v1::ERROR_CODE_BUSY);
}

const Player* Arrivals::admit(Context& context, MatchState& match, Audience& audience) {
  if (waiting_.empty()) return nullptr;
  const RecordPtr before = match.record();  // An arrival may label a seat, which replaces this.
  const MatchRecord& record = *before;
  const auto is_settled = [&](const Arrival& arrival) {
    if (const auto* attach = std::get_if<Attach>(&arrival)) {
      audience.admit(context, match, *attach, Audience::Purpose::kToReturn);
      return true;
    }
    const SeatRequest& request = std::get<Enter>(arrival).request;
    if (record.seat_of(request.player.token)) {
      audience.admit(context, match, {request.reply_to, request.player.token},
                     Audience::Purpose::kToPlay);
      return true;
    }
    const bool is_expected =
        !record.waits_for_anyone() || audience.is_there(record.game->seats.front());
    if (record.phase() == v1::PHASE_WAITING && is_expected) return false;
    audience.report(context, match);
    context.outbox.to_lobby(TurnedAway{record.id, request});
    return true;
  };
  waiting_.erase(waiting_.begin(), std::ranges::find_if_not(waiting_, is_settled));
  waiting_.shrink_to_fit();
  return waiting_.empty() ? nullptr : &std::get<Enter>(waiting_.front()).request.player;
}

void Arrivals::check_still_waiting(Context& context, MatchId match) const {
  constexpr std::size_t kMostChecked = 16;
  for (const Arrival& each : std::span(waiting_).first(std::min(waiting_.size(), kMostChecked))) {
    context.outbox.reply(StillLoading{reply_to_of(each).unasked(), match});
  }
}

// Nobody sees the refusal, but it hands back the room that the opening had reserved.
void Arrivals::withdraw(Context& context, MatchId match, const ReplyTo& asker) {
  const auto found = std::ranges::find(waiting_, asker, reply_to_of);
  if (found == waiting_.end()) return;
  turn_away(context.outbox, match, *found, v1::ERROR_CODE_UNKNOWN_CHANNEL);
  waiting_.erase(found);
}

void Arrivals::turn_first_away(Context& context, MatchId match, v1::ErrorCode code) {
  turn_away(context.outbox, match, waiting_.front(), code);
  waiting_.erase(waiting_.begin());
}

void Arrivals::turn_all_away(Context& context, MatchId match, v1::ErrorCode code) {
  for (Arrival& arrival : std::exchange(waiting_, {}))
    turn_away(context.outbox, match, arrival, code);
}

}  // namespace ttt::server
