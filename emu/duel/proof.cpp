#include "lc2/duel/proof.hpp"

#include <deque>

#include "ttt/names.hpp"

namespace lc2::duel {
namespace {

struct Line {
  Table table;
  Seat seat;  // The player's.
  Forfeit last_move;
};

// It goes through the games a move at a time, so the first defeat that it meets is the shortest.
std::optional<Defeat> find_defeat(const players::PlayerProgram& player, std::uint64_t seed,
                                  std::uint64_t& games) {
  static const GamePtr classic = find_game("classic");
  std::deque<Line> lines;
  for (const Seat seat : classic->seats) lines.push_back({Table(classic, 0), seat});
  for (; !lines.empty(); lines.pop_front()) {
    auto& [table, seat, last_move] = lines.front();
    if (table.outcome()) {
      ++games;
      if (table.outcome()->result == ttt::win_for(ttt::opponent_of(seat)))
        return Defeat{seat, table.board().moves(), last_move};
    } else if (table.turn() == seat) {
      const std::string position = table.position();
      const players::Answer answer = players::Thought(player, position, seed).finish();
      last_move = {answer.fault, position, players::seed_for_move(seed, position)};
      if (!answer.cell) return Defeat{seat, table.board().moves(), last_move};
      lines.emplace_back(lines.front()).table.play(*answer.cell);
    } else {
      for (std::size_t cell = 0; cell < table.board().cells().size(); ++cell) {
        if (table.board().is_playable(cell)) lines.emplace_back(lines.front()).table.play(cell);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

Trial try_every_opponent(const players::PlayerProgram& player, std::uint32_t seeds) {
  Trial trial{.seeds = player.seed_address() ? seeds : 0};
  for (std::uint64_t seed = 0; seed < std::max(trial.seeds, 1U); ++seed) {
    std::optional<Defeat> defeat = find_defeat(player, seed, trial.games);
    std::optional<Defeat>& shortest = trial.shortest_defeat;
    if (defeat && (!shortest || defeat->moves.size() < shortest->moves.size()))
      shortest = std::move(defeat);
  }
  return trial;
}

}  // namespace lc2::duel
