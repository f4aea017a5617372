#include "view/match_view.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "lc2/text.hpp"
#include "ttt/names.hpp"

namespace ttt::view {
namespace {

using std::chrono::milliseconds;

constexpr std::int64_t kShortOfTimeMs = 10'000;

std::string describe_outcome(const v1::State& state, v1::Seat own_seat) {
  const v1::Outcome& outcome = state.outcome();
  if (outcome.result() == v1::RESULT_DRAW) return "A draw.";
  if (outcome.result() == v1::RESULT_NONE && outcome.reason() == v1::REASON_PLAYED)
    return "The program has finished.";
  const std::string detail =
      outcome.detail().empty() ? "" : ": " + lc2::printable(outcome.detail());
  if (outcome.result() == v1::RESULT_NONE) return "The match ended with no result" + detail + ".";

  const v1::Seat winner = outcome.result() == v1::RESULT_X ? v1::SEAT_X : v1::SEAT_O;
  const std::string wins = winner == own_seat ? "You win" : title_of(state, winner) + " wins";
  const std::string loser =
      opponent_of(winner) == own_seat ? "you" : title_of(state, opponent_of(winner));
  if (outcome.reason() == v1::REASON_QUIT) return fmt::format("{}: {} resigned.", wins, loser);
  if (outcome.reason() == v1::REASON_CLOCK) {
    return fmt::format("{}: {} ran out of time.", wins, loser);
  }
  return wins + detail + (winner == own_seat ? "!" : ".");
}

std::string status_of(const v1::State& state, v1::Seat own_seat) {
  if (state.has_outcome()) return describe_outcome(state, own_seat);
  if (state.store_failing()) return "The server cannot save moves just now; play waits.";
  if (state.phase() == v1::PHASE_WAITING) return "Waiting for an opponent...";
  if (state.phase() != v1::PHASE_PLAYING) return "Waiting for a match to start...";
  return state.turn() == own_seat ? "Your turn." : title_of(state, state.turn()) + " to move.";
}

std::int64_t left_of(std::uint32_t ms_when_sent, milliseconds age) {
  return std::max<std::int64_t>(ms_when_sent - age.count(), 0);
}

std::int64_t seconds_left_of(std::uint32_t ms_when_sent, milliseconds age) {
  return (left_of(ms_when_sent, age) + 999) / 1000;
}

std::string format_clock(std::int64_t ms) {
  return ms < kShortOfTimeMs ? fmt::format("0:0{}.{}", ms / 1000, ms / 100 % 10)
                             : fmt::format("{}:{:02}", ms / 60'000, ms / 1000 % 60);
}

std::string note_on(const v1::Player& player, const v1::State& state, milliseconds age) {
  if (player.wants_rematch()) return "wants a rematch";
  if (!player.away()) return "";
  if (state.has_outcome()) return "has left";
  if (player.reconnecting()) return "reconnecting";
  if (player.forfeit_in_ms() == 0) return "away";
  return fmt::format("away, {} in {} s", state.has_first_move() ? "no result" : "forfeits",
                     seconds_left_of(player.forfeit_in_ms(), age));
}

std::string describe_first_move(const v1::Opened& opened, const v1::State& state,
                                milliseconds age) {
  const std::int64_t seconds = seconds_left_of(state.first_move().left_ms(), age);
  return fmt::format(
      "{} {} to make a first move, or {}.",
      state.turn() == opened.seat() ? "You have" : fmt::format("{} has", name_of(state.turn())),
      seconds > 60 ? format_clock(1000 * seconds) : fmt::format("{} s", seconds),
      opened.has_event() ? "the other player gets the points" : "the match ends with no result");
}

std::string describe_rematch(const v1::State& state, const v1::Player* own) {
  const auto asker = std::ranges::find_if(state.players(), &v1::Player::wants_rematch);
  if (asker == state.players().end()) return "";
  if (own != nullptr && own->wants_rematch()) return "You have asked for a rematch.";
  return title_of(state, asker->seat()) + " wants a rematch.";
}

}  // namespace

MatchView view_of(const v1::Opened& opened, const v1::State& state, milliseconds age) {
  std::uint32_t played = state.draws();
  for (const v1::Player& player : state.players()) played += player.wins();
  const bool is_series = played > (state.has_outcome() ? 1 : 0);
  const v1::Player* own = find_player(state, opened.seat());
  const v1::Player* opponent = find_player(state, opponent_of(opened.seat()));

  MatchView view{
      .status = status_of(state, opened.seat()),
      .is_your_turn = own != nullptr && state.turn() == own->seat(),
      .can_offer_rematch = state.has_outcome() && own != nullptr && !own->wants_rematch() &&
                           opponent != nullptr && !opponent->away() && !opened.has_event(),
      .draws = is_series && state.draws() > 0 ? fmt::format("{} drawn", state.draws()) : "",
      .prospect = state.has_first_move() ? describe_first_move(opened, state, age)
                                         : describe_rematch(state, own),
      .can_call_off = state.has_first_move() && own != nullptr && state.turn() != own->seat() &&
                      left_of(state.first_move().call_off_in_ms(), age) == 0};
  for (const v1::Player& player : state.players()) {
    const bool has_turn = state.turn() == player.seat();
    const std::int64_t ms =
        left_of(player.clock_ms(), state.clock_running() && has_turn ? age : milliseconds());
    view.players.push_back({.seat = player.seat(),
                            .name = labelled(player.name(), player.bot()),
                            .is_you = &player == own,
                            .has_turn = has_turn,
                            .clock = opened.has_clock() ? format_clock(ms) : "",
                            .is_short_of_time = opened.has_clock() && ms < kShortOfTimeMs,
                            .score = is_series ? fmt::format("{} won", player.wins()) : "",
                            .note = note_on(player, state, age)});
  }
  return view;
}

RefusalView view_of(const v1::Error& error, const v1::State& state) {
  using enum RefusalView::Effect;
  // A player who is being paired elsewhere has nothing to be told.
  if (error.code() == v1::ERROR_CODE_MATCH_MOVING && state.phase() == v1::PHASE_WAITING)
    return {kNone};
  if (error.retry() || error.scope() != v1::SCOPE_CHANNEL)
    return {kNotice, as_sentence(error.message())};
  return {state.has_outcome() ? kDetached : kDeadEnd, as_sentence(error.message())};
}

std::string labelled(const std::string& name, bool is_bot, std::size_t room) {
  const std::string_view label = is_bot ? " [bot]" : "";
  return fmt::format("{:.{}}{}", name.empty() ? "anonymous" : lc2::printable(name),
                     std::max(room, label.size() + 1) - label.size(), label);
}

std::string describe(const v1::Record& record) {
  return fmt::format("{} won, {} drawn, {} lost", record.wins(), record.draws(), record.losses());
}

std::string describe_rivalry(v1::Record earlier, const v1::Opened& opened, const v1::State& state) {
  if (earlier.wins() + earlier.draws() + earlier.losses() == 0) return "";
  const v1::Result result = state.outcome().result();
  if (result == win_for(opened.seat())) earlier.set_wins(earlier.wins() + 1);
  if (result == v1::RESULT_DRAW) earlier.set_draws(earlier.draws() + 1);
  if (result == win_for(opponent_of(opened.seat()))) earlier.set_losses(earlier.losses() + 1);
  return "Against this opponent: " + describe(earlier) + '.';
}

std::string title_of(const v1::State& state, v1::Seat seat) {
  const v1::Player* who = find_player(state, seat);
  if (who == nullptr || who->name().empty()) return std::string(name_of(seat));
  return fmt::format("{} ({})", labelled(who->name(), who->bot()), name_of(seat));
}

std::string as_sentence(std::string text) {
  if (!text.empty()) {
    text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  }
  return text + '.';
}

}  // namespace ttt::view
