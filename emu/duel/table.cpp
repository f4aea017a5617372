#include "lc2/duel/table.hpp"

#include "games/catalogue.hpp"
#include "games/game_folder.hpp"
#include "lc2/programs.hpp"
#include "lc2/text.hpp"

namespace lc2::duel {

GamePtr find_game(const std::string& name) {
  const BundledGame* bundled = find_bundled_game(name);
  if (bundled == nullptr && !std::filesystem::exists(name)) {
    throw std::runtime_error("there is no game " + printable(name) +
                             "; name classic, ultimate, vanish or a program's file");
  }
  const GamePtr game = bundled != nullptr
                           ? ttt::server::make_game(name, bundled->program, {}, bundled->manifest)
                           : ttt::server::load_game(name, {});
  if (game->can_seat_programs()) return game;
  throw std::runtime_error("players cannot sit at " + printable(name) +
                           ", since it has no manifest with two seats and a board");
}

Table::Table(const GamePtr& game, Word seed)
    : machine_({.game = game, .seed = seed, .format = ttt::server::kNewestFormat}),
      board_(game->board) {
  finish_step();
}

void Table::play(std::size_t cell) {
  const Seat mover = turn();
  for (const char key : board_.keys_for(cell)) {
    if (outcome_ || turn() != mover) return;
    if (++keys_pressed_ > 2 * ttt::server::Limits().keys_per_seat) {
      outcome_ = {.detail = "it passed a server's limit of keys"};
      return;
    }
    machine_.press(key);
    finish_step();
  }
}

void Table::finish_step() {
  const std::size_t shown = machine_.display().size();
  std::optional<ttt::server::Verdict> verdict;
  while (!verdict) verdict = machine_.run(UINT32_MAX);
  outcome_ = verdict->outcome;
  board_.read(machine_.display().substr(shown));
}

}  // namespace lc2::duel
