// How the matches of the saved seats stand, as their servers tell it.
#pragma once

#include <chrono>

#include "cli/commands.hpp"

namespace ttt::cli {

struct SurveyedSeat {
  // In the order in which a player is likely to want them.
  enum class Standing : std::uint8_t {
    kLive,
    kOutOfReach,
    kNeverAnswered,  // The request for it was not, so there may be no such seat.
    kOver,
    kGone,  // Its server no longer knows the match.
  };

  SavedSeat seat;
  Standing standing;
  std::string opponent;  // As in " against bob", or empty.
  std::string news;      // As in "classic, 3m old: Your turn."
};

// Asks every server at once, and waits at most `patience`, since a forfeit may be running. The
// result is in the order of the standings, and otherwise as given.
std::vector<SurveyedSeat> survey(std::vector<SavedSeat> seats, const Common& common,
                                 std::chrono::milliseconds patience);

// `common`, with the way to the seat's server.
Common reaching(const SavedSeat& seat, Common common);

}  // namespace ttt::cli
