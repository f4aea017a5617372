// An event's scores, which follow from its games alone. A win is 2 points and a draw 1. Ties go by
// wins, and then by who entered first.
#pragma once

#include <span>
#include <vector>

#include "model/record.hpp"

namespace ttt::server {

// Entrants are numbered from 0, in the order that they entered.
using EntrantNumber = std::uint32_t;

struct EventGame {
  MatchId match;
  PerSeat<EntrantNumber> entrants;
  v1::Result result;
  PerSeat<bool> absent;

  // Someone whose opponent did not turn up has won, though the match has no result.
  bool is_won_by(v1::Seat seat) const;
  std::uint32_t points_of(v1::Seat seat) const;
};

struct Score {
  std::uint32_t wins = 0;
  std::uint32_t draws = 0;
  std::uint32_t losses = 0;

  std::uint32_t points() const { return 2 * wins + draws; }
  bool operator==(const Score&) const = default;
};

class Scoreboard {
 public:
  void add_entrant();
  // None of their games counts any more, for them or for their opponents.
  void remove(EntrantNumber entrant);
  void add(const EventGame& game);

  const Score& score_of(EntrantNumber entrant) const { return rows_[entrant].score; }
  bool is_removed(EntrantNumber entrant) const { return rows_[entrant].is_removed; }
  std::uint32_t entrants_left() const { return entrants_left_; }

  std::span<const EventGame> games() const { return games_; }  // Even those that do not count.
  bool counts(const EventGame& game) const;
  std::uint32_t games_counted() const { return games_counted_; }

  // The best first, and without those who have been removed.
  std::span<const EntrantNumber> ranking() const;
  std::uint32_t rank_of(EntrantNumber entrant) const;  // From 1.

 private:
  struct Row {
    Score score;
    bool is_removed = false;
  };

  void count(const EventGame& game);
  bool is_ahead(EntrantNumber one, EntrantNumber other) const;

  std::vector<Row> rows_;
  std::vector<EventGame> games_;
  std::uint32_t entrants_left_ = 0;
  std::uint32_t games_counted_ = 0;
  mutable std::vector<EntrantNumber>
      ranking_;  // Emptied by any change, and sorted when it is read.
};

}  // namespace ttt::server
