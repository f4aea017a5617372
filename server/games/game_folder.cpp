#include "games/game_folder.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "games/catalogue.hpp"
#include "games/prompt_check.hpp"
#include "lc2/files.hpp"
#include "lc2/program_file.hpp"
#include "lc2/programs.hpp"
#include "lc2/text.hpp"

namespace ttt::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 64;

constexpr std::size_t kMostGames = 2'000;

// Where a source lies beside what was assembled from it, the earlier ending wins.
constexpr auto kEndings = std::to_array<std::string_view>({".asm", ".obj", ".hex", ".bin"});

struct GameFiles {
  fs::path program;
  fs::path manifest;
};

std::size_t rank_of(const fs::path& file) {
  return std::ranges::find(kEndings, lc2::to_lower(file.extension().native())) - kEndings.begin();
}

// By stem, in lower case, so that NIM.ASM finds nim.game.
std::map<std::string, GameFiles> games_in(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator files(folder, error);
  if (error) {
    throw std::runtime_error(
        fmt::format("cannot read the --games folder {}: {}", folder.native(), error.message()));
  }
  std::map<std::string, GameFiles> games;
  for (const fs::path& file : files) {
    const bool is_manifest = lc2::to_lower(file.extension().native()) == ".game";
    if ((rank_of(file) == kEndings.size() && !is_manifest) ||
        file.filename().native().starts_with('.') || !is_regular_file(file, error)) {
      continue;
    }
    GameFiles& game = games[lc2::to_lower(file.stem().native())];
    if (is_manifest) game.manifest = file;
    if (rank_of(file) < rank_of(game.program)) game.program = file;
  }
  return games;
}

GamePtr load_game(const std::string& name, const GameFiles& files, const Budgets& budgets) {
  if (files.program.empty()) {
    throw std::runtime_error(files.manifest.native() + " has no program beside it");
  }
  if (name.size() > kLongestName || name != lc2::printable(name)) {
    throw std::runtime_error(
        fmt::format("a game's name must be text of at most {} bytes", kLongestName));
  }
  const lc2::Program program =
      lc2::load_program(files.program, lc2::bundled_library(), lc2::Reach::kOwnFolder).program;
  try {
    return make_game(name, program, budgets,
                     files.manifest.empty()
                         ? std::nullopt
                         : std::optional(tidy_manifest(lc2::read_file(files.manifest))));
  } catch (const ManifestError& error) {
    throw std::runtime_error(error.in_file(files.manifest.native()));
  }
}

// A warning may come before it.
std::string_view first_error(std::string_view message) {
  const std::size_t error = message.find(": error: ");
  if (error != std::string_view::npos) message.remove_prefix(message.rfind('\n', error) + 1);
  return message.substr(0, message.find('\n'));
}

}  // namespace

GamePtr load_game(const fs::path& program, const Budgets& budgets) {
  const std::string name = program.stem();
  const fs::path manifest = games_in(absolute(program).parent_path())[lc2::to_lower(name)].manifest;
  return load_game(name, {program, manifest}, budgets);
}

Catalogue load_games(const fs::path& folder, const Budgets& budgets, const Catalogue& before,
                     const Log& log) {
  Catalogue games = bundled_catalogue(budgets);
  for (const auto& [stem, files] : games_in(folder)) {
    const std::string name = files.program.empty() ? stem : files.program.stem().native();
    const auto earlier = before.find(name);
    try {
      if (games.size() >= kMostGames) {
        throw std::runtime_error(fmt::format("a server hosts at most {} games", kMostGames));
      }
      const GamePtr game = load_game(name, files, budgets);
      const bool is_same = earlier != before.end() && earlier->second->source == game->source;
      if (!is_same) {
        log.info("hosting {} from {}{}", name, files.program.native(),
                 games.contains(name) ? ", in place of the bundled one" : "");
        if (const auto doubt = doubt_about_prompts(*game, files.manifest.filename().native()))
          log.warn("in {}, {}", name, *doubt);
      }
      games[name] = is_same ? earlier->second : game;
    } catch (const std::runtime_error& error) {
      if (earlier != before.end()) games[name] = earlier->second;
      log.error("{} {}: {}", earlier != before.end() ? "keeping the earlier" : "not hosting", name,
                first_error(error.what()));
    }
  }
  return games;
}

}  // namespace ttt::server
