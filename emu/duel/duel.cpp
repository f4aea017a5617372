#include "lc2/duel/duel.hpp"

#include <cmath>
#include <random>

#include <fmt/format.h>

#include "lc2/parallel.hpp"
#include "lc2/players/command.hpp"
#include "ttt/names.hpp"

namespace lc2::duel {
namespace {

// A player, for one game.
class Sitter {
 public:
  Sitter(const players::NamedPlayer& player, std::string_view game, std::uint64_t seed)
      : program_(player.program_for(game)), seed_(seed) {
    if (!program_) command_.emplace(player.command());
  }

  std::uint64_t seed() const { return seed_; }

  players::Answer answer(const std::string& position, std::chrono::milliseconds move_time) {
    if (program_) return players::Thought(*program_, position, seed_).finish();
    command_->ask(position);
    return command_->await_answer(move_time).value_or(
        players::Answer{.fault = fmt::format("gave no answer in {:g} s; does it flush its output?",
                                             std::chrono::duration<double>(move_time).count())});
  }

 private:
  players::ProgramPtr program_;
  std::optional<players::Command> command_;
  std::uint64_t seed_;
};

GameResult play_game(const GamePtr& game, std::span<const players::NamedPlayer, 2> pair,
                     const Terms& terms, std::uint64_t number) {
  std::seed_seq seeds{terms.seed, terms.seed >> 32, number};
  std::mt19937_64 random_bits(seeds);
  std::array<Sitter, 2> sitters{Sitter(pair[0], game->source.name, random_bits()),
                                Sitter(pair[1], game->source.name, random_bits())};
  const auto player_in = [&](Seat seat) {
    return (seat == game->seats.front()) == (number % 2 == 0) ? 0 : 1;
  };

  Table table(game, static_cast<Word>(random_bits()));
  while (!table.outcome()) {
    const int mover = player_in(table.turn());
    const std::string position = table.position();
    if (position.find('.') == std::string::npos) {
      throw std::runtime_error("the game showed no cell to play; check the board in its manifest");
    }
    const players::Answer answer = sitters.at(mover).answer(position, terms.move_time);
    if (!answer.cell) {
      return {1 - mover, Forfeit{answer.fault, position,
                                 players::seed_for_move(sitters.at(mover).seed(), position)}};
    }
    table.play(*answer.cell);
  }
  for (const Seat seat : game->seats) {
    if (table.outcome()->result == ttt::win_for(seat)) return {player_in(seat)};
  }
  if (table.outcome()->result == ttt::v1::RESULT_DRAW) return {};
  throw std::runtime_error(
      fmt::format("game {} had no result: {}", number + 1, table.outcome()->detail));
}

}  // namespace

std::pair<double, double> Score::interval() const {
  constexpr double kZ = 1.96;
  const double count = games();
  const double spread = kZ * kZ / count;
  const double middle = (share() + spread / 2) / (1 + spread);
  const double reach =
      kZ * std::sqrt((share() * (1 - share()) + spread / 4) / count) / (1 + spread);
  return {std::max(middle - reach, 0.0), std::min(middle + reach, 1.0)};
}

std::vector<GameResult> play_duel(const GamePtr& game,
                                  std::span<const players::NamedPlayer, 2> pair,
                                  const Terms& terms) {
  std::vector<GameResult> results(terms.games);
  on_every_core(results.size(), [&](std::size_t number) {
    results[number] = play_game(game, pair, terms, number);
  });
  return results;
}

Score score_of(std::span<const GameResult> results) {
  Score score;
  for (const GameResult& each : results) {
    ++(!each.winner ? score.draws : *each.winner == 0 ? score.wins : score.losses);
  }
  return score;
}

}  // namespace lc2::duel
