#include "games/prompt_check.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lc2/text.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

// A move of classic takes about 2,000 instructions. A stranger's program gets no more than this.
constexpr std::uint64_t kTrialInstructions = 100'000;
constexpr std::size_t kTrialDisplayBytes = 32 << 10;
constexpr std::string_view kTrialKeys = "12345\ny a1\n1 1\n";

bool has_prompt_of(v1::Seat seat, const Game& game, std::string_view lower_text) {
  return std::ranges::any_of(game.prompts, [&](const Cue<v1::Seat>& cue) {
    return cue.meaning == seat && lower_text.find(cue.text) != std::string_view::npos;
  });
}

// What the program prints for a few likely keys. Nothing if it computes too long to tell.
std::optional<std::string> try_out(const Game& game) {
  lc2::Machine machine(game.image);
  std::string display;
  for (const char key : kTrialKeys) {
    const lc2::Stop stop = machine.run({.instructions = kTrialInstructions - machine.instructions(),
                                        .display_bytes = kTrialDisplayBytes - display.size()},
                                       display);
    if (stop == lc2::Stop::kBudgetSpent || display.size() >= kTrialDisplayBytes)
      return std::nullopt;
    if (stop == lc2::Stop::kHalted) break;
    machine.press(key);
  }
  return lc2::to_lower(display);
}

// The program's words as text, packed or not, for a prompt that other keys would have led to.
std::string strings_in(const lc2::Program& program) {
  std::string text;
  for (const lc2::Word word : program.words) {
    text += static_cast<char>(word);
    if (word >> 8 != 0) text += static_cast<char>(word >> 8);
  }
  return lc2::to_lower(text);
}

}  // namespace

std::optional<std::string> doubt_about_prompts(const Game& game, std::string_view manifest_name) {
  if (game.seats.size() < 2) return std::nullopt;
  const std::string strings = strings_in(game.source.programs.back());
  std::vector<v1::Seat> unprompted(game.seats.rbegin(), game.seats.rend());
  std::erase_if(unprompted, [&](v1::Seat seat) { return has_prompt_of(seat, game, strings); });
  if (unprompted.empty()) return std::nullopt;
  const std::optional<std::string> printed = try_out(game);
  if (!printed) return std::nullopt;
  std::erase_if(unprompted, [&](v1::Seat seat) { return has_prompt_of(seat, game, *printed); });
  if (unprompted.empty()) return std::nullopt;

  const std::string_view seat = name_of(unprompted.front());
  const std::string manifest = manifest_name.empty()
                                   ? "classic's manifest, used as there is no .game file,"
                                   : lc2::printable(manifest_name);
  const auto cue = std::ranges::find(game.prompts, unprompted.front(), &Cue<v1::Seat>::meaning);
  if (cue == game.prompts.end())
    return fmt::format("{0} cannot be given a turn: {1} has no prompt for {0}", seat, manifest);
  return fmt::format(
      "{} may never get a turn: {} waits for \"{}\", which the program did not print in a trial",
      seat, manifest, lc2::printable(cue->text));
}

}  // namespace ttt::server
