// `lc2 duel`: the score of two players, and how to look into each forfeit.
#include <unistd.h>

#include <nlohmann/json.hpp>

#include <fmt/format.h>

#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "players.hpp"

namespace lc2::cli {
namespace {

using Pair = std::array<players::NamedPlayer, 2>;

std::string command_for(const players::NamedPlayer& player, const duel::Forfeit& forfeit) {
  return debug_command(player.text(), {.commands = commands_to_repeat(player, forfeit)});
}

std::string duel_as_text(const Pair& pair, std::span<const duel::GameResult> results) {
  std::string text;
  for (std::size_t at = 0; at < results.size(); ++at) {
    const auto& [winner, forfeit] = results[at];
    if (!forfeit) continue;
    const players::NamedPlayer& loser = pair.at(1 - *winner);
    const std::string command = command_for(loser, *forfeit);
    text += fmt::format("game {}: {} {}\n  {}", at + 1, printable(loser.text()), forfeit->fault,
                        command.empty() ? "it was given: " + forfeit->position : command + '\n');
  }
  const duel::Score score = duel::score_of(results);
  const auto [low, high] = score.interval();
  return text + fmt::format(
                    "{} against {}: {} won, {} drawn, {} lost\n"
                    "score {:.1f}%, with a 95% interval of {:.1f}% to {:.1f}%\n",
                    printable(pair[0].text()), printable(pair[1].text()), score.wins, score.draws,
                    score.losses, 100 * score.share(), 100 * low, 100 * high);
}

std::string duel_as_json(const Pair& pair, std::span<const duel::GameResult> results) {
  using Json = nlohmann::ordered_json;
  Json forfeits = Json::array();
  for (std::size_t at = 0; at < results.size(); ++at) {
    const auto& [winner, forfeit] = results[at];
    if (!forfeit) continue;
    const players::NamedPlayer& loser = pair.at(1 - *winner);
    forfeits.push_back({{"game", at + 1},
                        {"player", printable(loser.text())},
                        {"fault", forfeit->fault},
                        {"position", forfeit->position},
                        {"debug", printable(command_for(loser, *forfeit))}});
  }
  const duel::Score score = duel::score_of(results);
  const Json report{{"games", score.games()}, {"wins", score.wins},
                    {"draws", score.draws},   {"losses", score.losses},
                    {"score", score.share()}, {"interval", score.interval()},
                    {"forfeits", forfeits}};
  return report.dump(2) + '\n';
}

}  // namespace

int run_duel(const std::string& game, std::span<const std::string> players,
             const duel::Terms& terms, bool as_json) {
  const duel::GamePtr referee = duel::find_game(game);
  const Pair pair{players::NamedPlayer(players[0]), players::NamedPlayer(players[1])};
  const std::vector<duel::GameResult> results = duel::play_duel(referee, pair, terms);
  write_all(STDOUT_FILENO, (as_json ? duel_as_json : duel_as_text)(pair, results), "the report");
  return EXIT_SUCCESS;
}

}  // namespace lc2::cli
