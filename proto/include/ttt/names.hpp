// The protocol's values as output lines, logs and metrics spell them.
#pragma once

#include <string>
#include <string_view>

#include "ttt/v1/ttt.pb.h"

namespace ttt {

std::string_view name_of(v1::Seat seat);      // X, O
std::string_view name_of(v1::Result result);  // X, O, draw, none
std::string name_of(v1::Reason reason);       // played, quit, clock, abandoned, fault
std::string name_of(v1::Phase phase);         // waiting, playing, finished
std::string name_of(v1::ErrorCode code);      // not_your_turn, ...

// No other game's name can have a slash, since it is that of a file.
inline constexpr std::string_view kUploadPrefix = "upload/";

constexpr bool is_upload(std::string_view game) {
  return game.starts_with(kUploadPrefix);
}

// Whether the request must follow the pieces of a game, or of a player.
inline bool needs_upload(const v1::Host& host) {
  return is_upload(host.game()) || is_upload(host.against());
}

inline bool needs_upload(const v1::Organise& order) {
  return order.action() == v1::Organise::ACTION_ENTER && is_upload(order.subject());
}

constexpr v1::Seat opponent_of(v1::Seat seat) {
  return seat == v1::SEAT_X ? v1::SEAT_O : v1::SEAT_X;
}

constexpr v1::Result win_for(v1::Seat seat) {
  return seat == v1::SEAT_X ? v1::RESULT_X : v1::RESULT_O;
}

// Null if nobody has that seat.
const v1::Player* find_player(const v1::State& state, v1::Seat seat);

}  // namespace ttt
