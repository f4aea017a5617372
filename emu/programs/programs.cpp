#include "lc2/programs.hpp"

namespace lc2 {

const BundledGame* find_bundled_game(std::string_view name) {
  for (const BundledGame& game : bundled_games()) {
    if (game.name == name) return &game;
  }
  return nullptr;
}

std::vector<Program> with_system(const Program& program) {
  std::vector<Program> programs(system_programs().begin(), system_programs().end());
  programs.push_back(program);
  return programs;
}

std::shared_ptr<const Image> boot_image(const Program& program) {
  return std::make_shared<const Image>(with_system(program));
}

}  // namespace lc2
