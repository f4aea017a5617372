#include "ops/game_folder.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <spdlog/logger.h>

#include "lc2/program_file.hpp"
#include "lc2/programs.hpp"
#include "lc2/text.hpp"

namespace ttt::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 64;

// Where a source lies beside what was assembled from it, the earlier ending wins.
constexpr auto kEndings = std::to_array<std::string_view>({".asm", ".obj", ".hex", ".bin"});

std::size_t rank_of(const fs::path& file) {
  return std::ranges::find(kEndings, lc2::to_lower(file.extension().native())) - kEndings.begin();
}

std::map<std::string, fs::path> programs_in(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator files(folder, error);
  if (error) {
    throw std::runtime_error(
        fmt::format("cannot read the --games folder {}: {}", folder.native(), error.message()));
  }
  std::map<std::string, fs::path> programs;
  for (const fs::path& file : files) {
    if (rank_of(file) == kEndings.size() || file.filename().native().starts_with('.') ||
        !is_regular_file(file, error)) {
      continue;
    }
    const auto [known, is_new] = programs.emplace(file.stem(), file);
    if (rank_of(file) < rank_of(known->second)) known->second = file;
  }
  return programs;
}

}  // namespace

void add_games_from(const fs::path& folder, const Budgets& budgets, spdlog::logger& log,
                    Catalogue& games) {
  for (const auto& [name, file] : programs_in(folder)) {
    try {
      if (name.size() > kLongestName || name != lc2::printable(name)) {
        throw std::runtime_error(
            fmt::format("a game's name must be text of at most {} bytes", kLongestName));
      }
      const bool is_bundled = games.contains(name);
      games[name] =
          make_game(name, lc2::load_program(file, lc2::bundled_library()).program, budgets);
      log.info("hosting {} from {}{}", name, file.native(),
               is_bundled ? ", in place of the bundled one" : "");
    } catch (const std::runtime_error& error) {
      const std::string_view message = error.what();
      log.error("not hosting {}: {}", name, message.substr(0, message.find('\n')));
    }
  }
}

}  // namespace ttt::server
