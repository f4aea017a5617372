#include "lc2/players/thought.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <random>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "lc2/programs.hpp"

namespace lc2::players {

Answer judge_answer(std::string_view printed, std::string_view position) {
  const std::string text = boost::trim_copy(std::string(printed));
  if (text.empty()) return {.fault = "ended its line, or halted, with no answer"};
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (printed.size() > kLongestAnswer || error != std::errc() || end != text.data() + text.size()) {
    return {.fault = "printed something other than a cell's number"};
  }
  const std::string_view cells = position.substr(2, position.find_first_of(" \n", 2) - 2);
  if (number >= 1 && number <= cells.size() && cells[number - 1] == '.') return {number - 1};
  return {.fault = fmt::format("answered {}, which cannot be played", number)};
}

PlayerProgram::PlayerProgram(const Program& assembled)
    : program{assembled.origin, assembled.words}, image(boot_image(program)) {
  if (const auto seed = assembled.symbols.find(kSeedLabel); seed != assembled.symbols.end()) {
    program.symbols.insert(*seed);
  }
}

std::optional<Word> PlayerProgram::seed_address() const {
  if (program.symbols.empty()) return std::nullopt;
  return program.symbols.begin()->second;
}

ProgramPtr find_bundled_player(std::string_view game, std::string_view level) {
  static const auto players = [] {
    std::map<std::string, ProgramPtr, std::less<>> all;
    for (const auto& [name, program] : bundled_players())
      all.emplace(name, std::make_shared<const PlayerProgram>(program));
    return all;
  }();
  const auto found = level == kLevels.front() ? players.find(level)
                                              : players.find(fmt::format("{}_{}", game, level));
  return found == players.end() ? nullptr : found->second;
}

Word seed_for_move(std::uint64_t seat_seed, std::string_view position) {
  const auto move_number = static_cast<std::uint64_t>(std::ranges::count(position, ' '));
  // The standard fixes this algorithm, so every computer gets the same word.
  std::seed_seq mixer{seat_seed, seat_seed >> 32, move_number};
  std::array<std::uint32_t, 1> bits{};
  mixer.generate(bits.begin(), bits.end());
  return static_cast<Word>(bits.front());
}

Thought::Thought(const PlayerProgram& player, std::string position, std::uint64_t seat_seed)
    : machine_(player.image), position_(std::move(position)) {
  if (const auto address = player.seed_address())
    machine_.poke(*address, seed_for_move(seat_seed, position_));
}

std::optional<Answer> Thought::run(std::uint64_t effort) {
  const std::uint64_t until = machine_.effort() + effort;
  while (machine_.effort() < until) {
    const Stop stop = machine_.run({.instructions = kMostInstructions - machine_.instructions(),
                                    .display_bytes = 1,
                                    .effort = until - machine_.effort()},
                                   printed_);
    const std::size_t end = printed_.find('\n');
    if (end != std::string::npos || stop == Stop::kHalted || printed_.size() > kLongestAnswer) {
      return judge_answer(std::string_view(printed_).substr(0, end), position_);
    }
    if (machine_.instructions() >= kMostInstructions) {
      return Answer{.fault = fmt::format("ran {} instructions with no answer", kMostInstructions)};
    }
    if (stop != Stop::kWantsKey) continue;
    if (keys_pressed_ == position_.size()) {
      return Answer{.fault = "read past the end of its line, before it had ended its answer"};
    }
    machine_.press(position_[keys_pressed_++]);
  }
  return std::nullopt;
}

Answer Thought::finish() {
  for (;;) {
    if (std::optional<Answer> answer = run(kMostInstructions)) return std::move(*answer);
  }
}

}  // namespace lc2::players
