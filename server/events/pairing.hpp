// Who plays whom in an event. These functions change nothing, and read no clock.
#pragma once

#include "events/scoring.hpp"

namespace ttt::server {

using Pairing = PerSeat<EntrantNumber>;

// The seats and opponents that an entrant has had.
struct SeatHistory {
  void add(const Pairing& game, v1::Seat own_seat);

  std::int32_t balance = 0;  // Games as X, less games as O.
  std::uint32_t games = 0;
  std::optional<EntrantNumber> last_opponent;
  bool was_last_x = false;
};

// An entrant who is free to play.
struct Candidate {
  EntrantNumber entrant;
  std::uint32_t points = 0;
  SeatHistory history;
  Duration waited{};
};

// Two who have just played each other wait this long for someone else.
inline constexpr Duration kWaitForNewOpponent = std::chrono::seconds(20);

// Those who have waited longest are paired first, each with whoever is nearest in score. It makes
// at most `most` pairs. `are_others_playing` says that someone else will soon be free.
std::vector<Pairing> pair_arena(std::vector<Candidate> free, bool are_others_playing,
                                std::size_t most);

// The games that a round robin has yet to start.
class Fixtures {
 public:
  explicit Fixtures(std::size_t entrants = 0)
      : entrants_(entrants), is_begun_(entrants * entrants) {}

  bool is_left(const Pairing& game) const { return game.x != game.o && !is_begun_[place_of(game)]; }
  void set_begun(const Pairing& game, bool is_begun) { is_begun_[place_of(game)] = is_begun; }

 private:
  std::size_t place_of(const Pairing& game) const { return game.x * entrants_ + game.o; }

  std::size_t entrants_;
  std::vector<bool> is_begun_;
};

// Earlier candidates choose first. Each prefers an opponent whom they have not met, and then one
// whom they have not just played.
std::vector<Pairing> pair_round_robin(std::vector<Candidate> free, const Fixtures& fixtures);

}  // namespace ttt::server
