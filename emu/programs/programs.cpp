#include "lc2/programs.hpp"

#include <algorithm>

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

bool has_trapped_illegally(const Machine& machine, std::span<const Program> loaded) {
  // That routine leaves its complaint's address in R0, and HALT keeps it.
  return machine.has_halted() && std::ranges::any_of(loaded, [&](const Program& each) {
           const auto text = each.symbols.find("ILLEGAL_TEXT");
           return text != each.symbols.end() && machine.registers().r[0] == text->second &&
                  !each.words.empty() && machine.peek(each.origin) == each.words.front();
         });
}

}  // namespace lc2
