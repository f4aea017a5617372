#include "games/game_machine.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lc2/programs.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"

namespace ttt::server {
namespace {

constexpr std::uint64_t kLeastEffort = 1'000;  // So that every run gets somewhere.

bool is_within_word(std::string_view lower, std::size_t at) {
  const auto is_letter = [](char byte) { return byte >= 'a' && byte <= 'z'; };
  return at > 0 && is_letter(lower[at - 1]) && is_letter(lower[at]);
}

template <typename Meaning>
std::optional<Meaning> last_cue(const std::vector<Cue<Meaning>>& cues, std::string_view text,
                                bool only_at_words = false) {
  std::optional<Meaning> meaning;
  std::size_t searched = 0;
  for (const Cue<Meaning>& cue : cues) {
    for (std::size_t at = searched; (at = text.find(cue.text, at)) != std::string_view::npos;
         ++at) {
      if (only_at_words && is_within_word(text, at)) continue;
      meaning = cue.meaning;
      searched = at + 1;
    }
  }
  return meaning;
}

// The trap routines are every layer but the last, which may overwrite them.
bool is_in_trap_routine(const Game& game, lc2::Word address) {
  const std::vector<lc2::Program>& layers = game.source.programs;
  return !layers.back().holds(address) &&
         std::ranges::any_of(layers, [&](const auto& layer) { return layer.holds(address); });
}

// The PC, or within a trap routine the program's own TRAP. Nothing if it called none, but ran into
// one through empty memory.
std::optional<lc2::Word> own_address(const Game& game, lc2::Word pc, const lc2::CallStack& calls) {
  const auto& frames = calls.frames();
  for (std::size_t depth = calls.depth(); is_in_trap_routine(game, pc); --depth) {
    if (depth == 0 || !is_in_trap_routine(game, frames[depth].routine)) return std::nullopt;
    pc = static_cast<lc2::Word>(frames[depth].return_address - 1);
  }
  return pc;
}

}  // namespace

GameMachine::GameMachine(const MatchRecord& record)
    : game_(record.game.get()),
      machine_(game_->image),
      calls_(game_->image->start()),
      turn_(game_->seats.front()),
      reads_by_words_(record.format >= Format::kVersion02) {
  if (game_->seed_address) machine_.poke(*game_->seed_address, record.seed);
}

void GameMachine::press(char key) {
  machine_.press(key);
  has_pressed_quit_ = game_->quit_keys.find(key) != std::string::npos;
}

std::optional<Verdict> GameMachine::run(std::uint64_t instructions) {
  return verdict_on(machine_.run(budget_for(instructions), display_, calls_));
}

std::optional<Verdict> GameMachine::trace(std::uint64_t instructions, const Watcher& watcher) {
  const auto tell = [&](const lc2::Executed& executed) {
    watcher(executed, calls_.follow(executed));
  };
  return verdict_on(machine_.run(budget_for(instructions), display_, tell));
}

GameMachine GameMachine::checkpoint() {
  std::string display = std::exchange(display_, {});  // So that it is not copied.
  GameMachine copy = *this;
  copy.step_start_ = 0;
  display_ = std::move(display);
  return copy;
}

lc2::Budget GameMachine::budget_for(std::uint64_t instructions) const {
  const Budgets& budgets = game_->source.budgets;
  return {
      .instructions = std::min(instructions, instructions_before_step_ + budgets.step_instructions -
                                                 machine_.instructions()),
      .display_bytes = step_start_ + budgets.step_display_bytes + 1 - display_.size(),
      .effort = std::max(instructions, kLeastEffort)};
}

std::optional<Verdict> GameMachine::verdict_on(lc2::Stop stop) {
  if (stop == lc2::Stop::kBudgetSpent && !passed_budget()) return std::nullopt;

  std::optional<Outcome> outcome = read_step(stop);
  step_start_ = display_.size();
  instructions_before_step_ = machine_.instructions();
  return Verdict{turn_, std::move(outcome)};
}

std::optional<std::string> GameMachine::passed_budget() const {
  const Budgets& budgets = game_->source.budgets;
  if (display_.size() - step_start_ > budgets.step_display_bytes) {
    return fmt::format("printed more than {} bytes in one step", budgets.step_display_bytes);
  }
  if (machine_.instructions() - instructions_before_step_ >= budgets.step_instructions) {
    return fmt::format("ran {} instructions without asking for a key", budgets.step_instructions);
  }
  return std::nullopt;
}

std::optional<Outcome> GameMachine::read_step(lc2::Stop stop) {
  if (stop == lc2::Stop::kBudgetSpent) return fault(*passed_budget());

  const std::string printed = lc2::to_lower(std::string_view(display_).substr(step_start_));
  if (const auto result = last_cue(game_->results, printed, reads_by_words_);
      result && (instructions_before_step_ > 0 || !reads_by_words_)) {
    return Outcome{*result, v1::REASON_PLAYED};
  }
  if (stop == lc2::Stop::kHalted) return read_halt();
  if (const std::uint32_t most = game_->source.budgets.match_display_bytes;
      display_.size() > most) {
    return fault(fmt::format("printed more than {} bytes in all", most));
  }
  turn_ = last_cue(game_->prompts, printed).value_or(turn_);
  return std::nullopt;
}

Outcome GameMachine::read_halt() const {
  const bool is_alone = game_->seats.size() == 1;
  if (has_pressed_quit_)
    return {is_alone ? v1::RESULT_NONE : win_for(opponent_of(turn_)), v1::REASON_QUIT};
  if (lc2::has_trapped_illegally(machine_, game_->source.programs))
    return fault("halted at an illegal trap");
  if (is_alone && reads_by_words_) return {v1::RESULT_NONE, v1::REASON_PLAYED};
  return fault("halted without a result");
}

Outcome GameMachine::fault(std::string_view what) const {
  if (const auto address = own_address(*game_, machine_.registers().pc, calls_))
    return {.detail = fmt::format("the program {}, at PC x{:04X}", what, *address)};
  return {.detail = fmt::format("the program left its own code and {}; is a HALT missing?", what)};
}

}  // namespace ttt::server
