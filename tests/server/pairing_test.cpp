// Pairing and scoring, as properties of many seeded events.
#include "events/pairing.hpp"

#include <random>
#include <set>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace ttt::server {
namespace {

using namespace std::chrono_literals;

// An event in which games end in a random order, with random results.
class Evening {
 public:
  Evening(std::uint64_t seed, std::uint32_t fewest) : random_(seed), histories(fewest + below(24)) {
    for (std::size_t count = 0; count < histories.size(); ++count) scores.add_entrant();
  }

  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(random_() % bound); }

  std::vector<Candidate> free() {
    std::vector<Candidate> all;
    for (EntrantNumber each = 0; each < histories.size(); ++each) {
      if (!busy_.contains(each))
        all.push_back(
            {each, scores.score_of(each).points(), histories[each], Duration(below(9'000))});
    }
    return all;
  }

  void begin(const Pairing& game) {
    for (const v1::Seat seat : kSeats)
      ASSERT_TRUE(busy_.insert(game[seat]).second) << "in two games at once";
    live.push_back(game);
  }

  void end_one() {
    std::swap(live[below(live.size())], live.back());
    const auto result = static_cast<v1::Result>(1 + below(4));
    const bool is_void = result == v1::RESULT_NONE;
    scores.add({MatchId::kNone,
                live.back(),
                result,
                {is_void && below(2) == 0, is_void && below(2) == 0}});
    for (const v1::Seat seat : kSeats) {
      histories[live.back()[seat]].add(live.back(), seat);
      busy_.erase(live.back()[seat]);
    }
    live.pop_back();
  }

 private:
  std::mt19937_64 random_;
  std::set<EntrantNumber> busy_;

 public:
  std::vector<SeatHistory> histories;
  Scoreboard scores;
  std::vector<Pairing> live;
};

TEST(ArenaPairing, PairsAtOnceAvoidsTheLastOpponentAndSharesSeats) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Evening evening(seed, 4);
    for (int round = 0; round < 200; ++round) {
      const bool are_others_playing = !evening.live.empty();
      for (const Pairing& game : pair_arena(evening.free(), are_others_playing, 100)) {
        ASSERT_NE(evening.histories[game.x].last_opponent, game.o);
        ASSERT_LE(evening.histories[game.x].balance, evening.histories[game.o].balance);
        evening.begin(game);
      }
      const std::vector<Candidate> left = evening.free();
      for (const Candidate& one : left) {
        for (const Candidate& other : left) {
          ASSERT_TRUE(&one == &other || one.history.last_opponent == other.entrant ||
                      other.history.last_opponent == one.entrant)
              << "two who could play are waiting";
        }
      }
      for (std::uint32_t count = 1 + evening.below(3); count > 0 && !evening.live.empty(); --count)
        evening.end_one();
    }
    for (const SeatHistory& each : evening.histories) ASSERT_LE(std::abs(each.balance), 4);
  }
}

TEST(ArenaPairing, GivesTheLongestWaiterTheNearestScore) {
  const std::vector<Pairing> pairs = pair_arena(
      {{0, 2, {}, 1s}, {1, 10, {}, 9s}, {2, 0, {}, 3s}, {3, 9, {}, 0s}, {4, 6, {}, 0s}}, true, 9);
  ASSERT_EQ(pairs.size(), 2);
  EXPECT_EQ(std::minmax(pairs[0].x, pairs[0].o), std::minmax(1U, 3U));
  EXPECT_EQ(std::minmax(pairs[1].x, pairs[1].o), std::minmax(0U, 2U));
}

TEST(ArenaPairing, RepeatsAPairOnlyIfNobodyElseComesSoon) {
  const auto pairs_after = [](Duration waited, bool are_others_playing) {
    return pair_arena({{0, 0, {1, 1, 1, true}, waited}, {1, 0, {-1, 1, 0, false}, waited}},
                      are_others_playing, 9);
  };
  EXPECT_EQ(pairs_after(kWaitForNewOpponent - 1ms, true).size(), 0);
  EXPECT_EQ(pairs_after(kWaitForNewOpponent, true).size(), 1);
  EXPECT_EQ(pairs_after(0s, false).at(0).x, 1);
}

TEST(RoundRobinPairing, HasEveryonePlayEveryoneOnceInEachSeat) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Evening evening(seed, 2);
    const std::size_t entrants = evening.histories.size();
    Fixtures fixtures(entrants);
    std::set<std::pair<EntrantNumber, EntrantNumber>> played;
    for (;; evening.end_one()) {
      for (const Pairing& game : pair_round_robin(evening.free(), fixtures)) {
        ASSERT_TRUE(played.emplace(game.x, game.o).second);
        fixtures.set_begun(game, true);
        evening.begin(game);
      }
      if (evening.live.empty()) break;
    }
    ASSERT_EQ(played.size(), entrants * (entrants - 1));
  }
}

// The ranking, with each entrant as minus their points, minus their wins, and their number.
std::vector<std::array<int, 3>> count_plainly(const Scoreboard& scores, std::size_t entrants) {
  std::vector<std::array<int, 3>> keys(entrants);
  for (const EventGame& game : scores.games()) {
    if (scores.is_removed(game.entrants.x) || scores.is_removed(game.entrants.o)) continue;
    const bool is_draw = game.result == v1::RESULT_DRAW;
    const PerSeat<bool> has_won{game.result == v1::RESULT_X || (game.absent.o && !game.absent.x),
                                game.result == v1::RESULT_O || (game.absent.x && !game.absent.o)};
    for (const v1::Seat seat : kSeats) {
      keys[game.entrants[seat]][0] -= has_won[seat] ? 2 : static_cast<int>(is_draw);
      keys[game.entrants[seat]][1] -= static_cast<int>(has_won[seat]);
    }
  }
  for (std::size_t at = 0; at < keys.size(); ++at) keys[at][2] = static_cast<int>(at);
  std::erase_if(keys, [&](const auto& key) { return scores.is_removed(key[2]); });
  std::ranges::sort(keys);
  return keys;
}

TEST(Scoring, EqualsAPlainCountOfTheGamesOfThoseWhoAreLeft) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Evening evening(seed, 3);
    Scoreboard& scores = evening.scores;
    for (int round = 0; round < 60; ++round) {
      for (const Pairing& game : pair_arena(evening.free(), false, 100)) evening.begin(game);
      evening.end_one();
      if (evening.below(40) == 0) scores.remove(evening.below(evening.histories.size()));
    }
    const auto keys = count_plainly(scores, evening.histories.size());
    ASSERT_EQ(scores.ranking().size(), keys.size());
    for (std::size_t place = 0; place < keys.size(); ++place) {
      const EntrantNumber entrant = scores.ranking()[place];
      ASSERT_EQ(entrant, keys[place][2]);
      ASSERT_EQ(scores.score_of(entrant).points(), -keys[place][0]);
      ASSERT_EQ(scores.rank_of(entrant), place + 1);
    }
  }
}

}  // namespace
}  // namespace ttt::server
