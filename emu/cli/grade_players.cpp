// `lc2 grade --player`: what a trial against every opponent has shown, as a grade.
#include <fmt/format.h>

#include "lc2/duel/proof.hpp"
#include "players.hpp"
#include "ttt/names.hpp"

namespace lc2::cli {

std::vector<std::string> commands_to_repeat(const players::NamedPlayer& player,
                                            const duel::Forfeit& move) {
  if (players::NamedPlayer::kind_of(player.text()) != players::NamedPlayer::Kind::kFile) return {};
  std::vector<std::string> commands;
  if (player.program_for("")->seed_address())
    commands.push_back(fmt::format("set {} = x{:04X}", players::kSeedLabel, move.seed));
  commands.push_back("keys " + move.position.substr(0, move.position.size() - 1) + "\\n");
  commands.emplace_back("continue");
  return commands;
}

grader::Grade grade_player(const std::string& name, std::uint32_t seeds) {
  if (players::NamedPlayer::kind_of(name) == players::NamedPlayer::Kind::kCommand)
    throw std::runtime_error("only an LC-2 program can be graded; try 'lc2 duel' for a command");
  const players::NamedPlayer player(name);
  const auto [defeat, games, seeds_tried] =
      duel::try_every_opponent(*player.program_for("classic"), seeds);
  if (!defeat && seeds_tried == 0) {
    return {.remarks = {fmt::format(
                "proved: it never loses, as X or as O, in any of the {} possible games", games)}};
  }
  if (!defeat) {
    return {.remarks = {fmt::format(
                "it lost none of {} games with {} seeds; it uses RANDSEED, so that is not a proof",
                games, seeds_tried)}};
  }
  const std::string& fault = defeat->last_move.fault;
  grader::Failure failure{
      .check = fault.empty() ? "defeat" : "forfeit",
      .problem = fmt::format("as {}, it {}", ttt::name_of(defeat->seat),
                             fault.empty() ? "loses the game with these moves" : fault),
      .commands = commands_to_repeat(player, defeat->last_move)};
  for (const std::size_t cell : defeat->moves) failure.keys += std::to_string(cell + 1);
  return {.failures = {std::move(failure)}};
}

}  // namespace lc2::cli
