#include "events/scoring.hpp"

#include <algorithm>

#include "model/assert.hpp"
#include "ttt/names.hpp"

namespace ttt::server {

bool EventGame::is_won_by(v1::Seat seat) const {
  return result == win_for(seat) || (absent[opponent_of(seat)] && !absent[seat]);
}

std::uint32_t EventGame::points_of(v1::Seat seat) const {
  return Score{is_won_by(seat) ? 1U : 0U, result == v1::RESULT_DRAW ? 1U : 0U}.points();
}

void Scoreboard::add_entrant() {
  rows_.emplace_back();
  ++entrants_left_;
  ranking_.clear();
}

void Scoreboard::remove(EntrantNumber entrant) {
  if (std::exchange(rows_[entrant].is_removed, true)) return;
  --entrants_left_;
  ranking_.clear();
  games_counted_ = 0;
  for (Row& row : rows_) row.score = {};
  for (const EventGame& game : games_) count(game);
}

void Scoreboard::add(const EventGame& game) {
  TTT_ASSERT(std::max(game.entrants.x, game.entrants.o) < rows_.size(), "only entrants play");
  games_.push_back(game);
  count(game);
  ranking_.clear();
}

bool Scoreboard::counts(const EventGame& game) const {
  return !is_removed(game.entrants.x) && !is_removed(game.entrants.o);
}

void Scoreboard::count(const EventGame& game) {
  if (!counts(game)) return;
  ++games_counted_;
  for (const v1::Seat seat : kSeats) {
    Score& score = rows_[game.entrants[seat]].score;
    if (game.is_won_by(seat)) ++score.wins;
    if (game.result == v1::RESULT_DRAW) ++score.draws;
    if (game.is_won_by(opponent_of(seat))) ++score.losses;
  }
}

bool Scoreboard::is_ahead(EntrantNumber one, EntrantNumber other) const {
  const Score& first = score_of(one);
  const Score& second = score_of(other);
  if (first.points() != second.points()) return first.points() > second.points();
  return first.wins != second.wins ? first.wins > second.wins : one < other;
}

std::span<const EntrantNumber> Scoreboard::ranking() const {
  if (!ranking_.empty()) return ranking_;
  for (EntrantNumber each = 0; each < rows_.size(); ++each) {
    if (!is_removed(each)) ranking_.push_back(each);
  }
  std::ranges::sort(
      ranking_, [this](EntrantNumber one, EntrantNumber other) { return is_ahead(one, other); });
  return ranking_;
}

// Counting is quicker than sorting, and this is asked after every game.
std::uint32_t Scoreboard::rank_of(EntrantNumber entrant) const {
  std::uint32_t rank = 1;
  for (EntrantNumber each = 0; each < rows_.size(); ++each) {
    if (!is_removed(each) && is_ahead(each, entrant)) ++rank;
  }
  return rank;
}

}  // namespace ttt::server
