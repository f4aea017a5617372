// One-word changes to a solution, and a way to tell whether one matters that shares no code with
// the grader.
#pragma once

#include <random>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emu/machines.hpp"
#include "lc2/text.hpp"

namespace lc2 {

struct Mutation {
  std::size_t at;
  Word word;
};

// An instruction is dropped, or gets another first register or condition, or its last operand is
// off by one. Data is off by one.
inline std::vector<Mutation> mutations_of(const Assembly& assembly) {
  std::vector<Mutation> mutations;
  for (std::size_t at = 0; at < assembly.program.words.size(); ++at) {
    const Word word = assembly.program.words[at];
    const bool is_data = assembly.sources[at].text.starts_with(".FILL");
    const bool is_padding = word == 0 && at > 0 && assembly.program.words[at - 1] == 0;
    if (!is_padding) mutations.push_back({at, static_cast<Word>(word + 1)});
    if (is_data) continue;
    mutations.push_back({at, 0});
    mutations.push_back({at, static_cast<Word>(word ^ 0x0200)});
  }
  return mutations;
}

// What a step printed, less what the assignment leaves free: the echo, blank lines and the digits
// of free squares.
inline std::string essence_of(std::string printed, char key) {
  if (printed.starts_with(key) && !printed.starts_with("Invalid")) printed.erase(0, 1);
  std::string essence;
  std::istringstream lines(printed);
  for (std::string line; std::getline(lines, line);) {
    if (line.find('|') != std::string::npos) {
      std::ranges::replace_if(line, [](char each) { return each >= '1' && each <= '9'; }, ' ');
    }
    // Stray text is only remarked on, so only lines that the assignment knows are compared.
    for (const char* known : {"|", "---", "Which", "nvalid", "ccupied", "wins", "Game"}) {
      if (line.find(known) == std::string::npos) continue;
      essence += line + '\n';
      break;
    }
  }
  return essence;
}

// The registers after calling each subroutine on a fresh machine.
inline std::string registers_after_calls(const Program& program) {
  constexpr Word kReturnTo = 0xE000;
  std::string result;
  for (const auto& [label, address] : program.symbols) {
    const std::string name = to_lower(label);
    const bool has_result = name == "getvalidinput" || name == "evalboard";
    if (!has_result && name != "updateboard" && name != "drawboard" && name != "printoutcome") {
      continue;
    }
    Machine machine(boot_image(program));
    machine.poke(kReturnTo, 0x0E00);  // It branches to itself.
    const Word argument = name == "printoutcome" ? 3 : '5';
    machine.registers() = {{0x5100, argument, 0x5300, 0x5400, 0x5500, 0x5600, 0x5700, kReturnTo},
                           address};
    std::string printed;
    if (machine.run({20'000}, printed) == Stop::kWantsKey) machine.press('5');
    machine.run({1'000'000}, printed);
    result += fmt::format(
        "{} {}\n", fmt::join(machine.registers().r.begin(), machine.registers().r.end() - 1, " "),
        machine.registers().pc);
  }
  return result;
}

// The same for two programs if they behave alike, over many random games with bad keys among them.
inline std::string behaviour_of(const Program& program) {
  constexpr Budget kStep{.instructions = 1'000'000, .display_bytes = 2'000};
  constexpr std::string_view kKeys = "123456789123456789123456789123456789123456789z0:pr";
  std::string behaviour = registers_after_calls(program);
  Machine booted(boot_image(program));
  std::string opening;
  if (booted.run(kStep, opening) != Stop::kWantsKey) return "no prompt";
  behaviour += opening.substr(opening.size() - std::min<std::size_t>(opening.size(), 24));

  std::mt19937 random(1986);
  for (int game = 0; game < 500; ++game) {
    Machine machine = booted;
    Stop stop = Stop::kWantsKey;
    for (int count = 0; count < 60 && stop == Stop::kWantsKey; ++count) {
      const char key = random() % 200 == 0 ? 'q' : kKeys[random() % kKeys.size()];
      std::string printed;
      machine.press(key);
      stop = machine.run(kStep, printed);
      if (stop == Stop::kBudgetSpent) return "runs on";
      behaviour += essence_of(printed, key) + (stop == Stop::kHalted ? '!' : '?');
    }
  }
  return behaviour;
}

}  // namespace lc2
