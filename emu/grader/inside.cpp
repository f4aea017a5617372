#include "inside.hpp"

#include <fmt/format.h>

namespace lc2::grader {
namespace {

using rules::Standing;

constexpr std::size_t kLinkRegister = 7;

Mismatch differing(std::string_view name, Word expected, Word actual) {
  return {.expected = fmt::format("{} = x{:04X}", name, expected),
          .actual = fmt::format("{} = x{:04X}", name, actual)};
}

Word player_word(const rules::Board& board) {
  return board.mover() == 'X' ? 1 : 0;
}

}  // namespace

Inside::Inside(Bench& bench, MissingLabels missing)
    : bench_(bench), player_(bench.find_label("PLAYER")) {
  const auto lack = [&](std::string_view name) {
    if (missing == MissingLabels::kSkip) return bench.skip(name, "there is no such label");
    bench.fail(name, "there is no such label", "", [](Failure& /*failure*/) {});
  };
  for (Subroutine* each : all_) {
    each->entry = bench.find_subroutine(each->name);
    if (!each->entry) lack(each->name);
  }
  if (!player_) lack("PLAYER");
  learn_usual_registers();
}

// A main loop may keep a stack, or the board's address, in a register.
void Inside::learn_usual_registers() {
  const auto learn = [this](const Executed& executed) {
    for (Subroutine* each : all_) {
      if (each->entry == executed.registers.pc && each->usual.pc == 0) {
        each->usual = executed.registers;
      }
    }
  };
  Machine machine = bench_.boot();
  std::string printed;
  for (const char key : std::string_view("14253 ")) {
    if (machine.run({.instructions = 200'000}, printed, learn) != Stop::kWantsKey) return;
    machine.press(key);
  }
}

void Inside::check(const Position& at, bool is_waiting) {
  check_call(draw_, at, {}, [&](Call& made) {
    return check_printing(made.runs.back(), {.board = at.board, .needs_board = true});
  });
  check_call(evaluate_, at, {}, [&](Call& made) -> std::optional<Fault> {
    const auto expected = static_cast<Word>(at.board.standing());
    if (made.returned->r[1] == expected) return std::nullopt;
    return Fault{"its result is wrong", differing("R1", expected, made.returned->r[1])};
  });
  if (!is_waiting) return;
  check_input(at);
  if (player_ && at.machine.peek(*player_) != player_word(at.board)) {
    bench_.fail("PLAYER", "it is not 1 while X is to move, and 0 for O", at.keys, {at.machine},
                differing("PLAYER", player_word(at.board), at.machine.peek(*player_)));
  }
}

void Inside::check_input(const Position& at) {
  const std::string good = at.board.free_squares() + 'q';
  // Mostly one key, so that examples are short; now and then refused ones first.
  std::string keys(1, good[random_() % good.size()]);
  if (at.keys.size() < 2 || random_() % 4 == 0) keys.insert(0, "z" + at.keys.substr(0, 1));

  for (const std::string& each : {keys.substr(keys.size() - 1), keys}) {
    check_call(input_, at, {.keys = each}, [&](Call& made) -> std::optional<Fault> {
      if (made.returned->r[1] == each.back()) {
        return check_printing(made.runs.front(), {.board = at.board, .needs_prompt = true});
      }
      return Fault{"it does not return the key's ASCII code",
                   differing("R1", each.back(), made.returned->r[1])};
    });
    if (keys.size() == 1) return;
  }
}

void Inside::check_update(const Position& at, char square, bool drew_it) {
  rules::Board next = at.board;
  next.play(square);
  check_call(
      update_, at, {.r1 = square, .stands_for = {square}}, [&](Call& made) -> std::optional<Fault> {
        if (player_ && made.machine.peek(*player_) != player_word(next)) {
          return Fault{"it does not flip PLAYER",
                       differing("PLAYER", player_word(next), made.machine.peek(*player_))};
        }
        if (const std::string& printed = made.runs.front().printed;
            printed.find('|') != std::string::npos) {
          return Fault{"it draws the board, which is for DRAWBOARD to do",
                       Mismatch{.actual = printed}};
        }
        if (!draw_.entry || !drew_it) return std::nullopt;
        made.machine.registers() = draw_.usual;
        made.machine.registers().r[kLinkRegister] = Bench::kReturnAddress;
        made.machine.jump(*draw_.entry);
        const Run drawing = bench_.run(made.machine);
        for (Mismatch& mismatch : compare({.board = next, .needs_board = true}, drawing.printed)) {
          mismatch.offset.reset();
          if (!mismatch.is_wording) return Fault{"DRAWBOARD does not show its mark", mismatch};
        }
        return std::nullopt;
      });
}

void Inside::check_outcomes(const Position& at) {
  for (const Standing standing : {Standing::kXWon, Standing::kOWon, Standing::kDrawn}) {
    check_call(outcome_, at, {.r1 = static_cast<Word>(standing)}, [&](Call& made) {
      return check_printing(made.runs.back(),
                            {.board = at.board, .message = outcome_text(standing)});
    });
  }
}

std::optional<Inside::Fault> Inside::check_printing(const Run& run, const Expectation& expected) {
  for (const Mismatch& mismatch : compare(expected, run.printed)) {
    if (mismatch.part != Mismatch::Part::kExtra) {
      return Fault{"it prints the wrong thing", mismatch};
    }
  }
  return std::nullopt;
}

void Inside::check_call(Subroutine& subroutine, const Position& at, const Arguments& arguments,
                        const Contract& contract) {
  if (!subroutine.entry) return;
  Call made = call(subroutine, at, arguments, contract);
  if (made.fault && !subroutine.needs_pointers) {
    Subroutine trusting = subroutine;
    trusting.needs_pointers = true;
    if (Call again = call(trusting, at, arguments, contract); !again.fault) {
      bench_.remark(std::string(subroutine.name),
                    fmt::format("{} relies on an address that its caller leaves in a register",
                                subroutine.name));
      subroutine.needs_pointers = true;
      made = std::move(again);
    }
  }

  const std::string keys = at.keys + arguments.stands_for + arguments.keys;
  if (made.fault && made.fault->mismatch) {
    const Run& run = made.runs.front();
    if (!bench_.note_wording(keys, run, *made.fault->mismatch)) {
      bench_.fail(subroutine.name, made.fault->problem, keys, run, *made.fault->mismatch);
    }
  } else if (made.fault) {
    bench_.fail_to_stop(subroutine.name, made.fault->problem, keys, made.runs.back(), "");
  }
  if (made.returned) check_registers(subroutine, keys, made);
}

Inside::Call Inside::call(const Subroutine& subroutine, const Position& from,
                          const Arguments& arguments, const Contract& contract) {
  Call made{from.machine};
  Registers& registers = made.machine.registers();
  for (std::size_t number = 0; number < kLinkRegister; ++number) {
    // Positive and negative, all different, and each the address of memory that nothing uses.
    const auto noise = static_cast<Word>(0x6400 + 0x1000 * ((number + random_() % 2 * 4) % 8) +
                                         0x100 * number + random_() % 0x80);
    const Word usual = subroutine.usual.r[number];
    registers.r[number] = subroutine.needs_pointers && usual >= 0x200 ? usual : noise;
  }
  registers.r[1] = arguments.r1.value_or(registers.r[1]);
  registers.r[kLinkRegister] = Bench::kReturnAddress;
  made.machine.jump(*subroutine.entry);

  const Detour detour{from.keys, from.machine.instructions(), registers, arguments.keys};
  made.runs.push_back(bench_.run(made.machine, detour));
  for (const char key : arguments.keys) {
    if (made.runs.back().stop != Stop::kWantsKey) break;
    made.machine.press(key);
    made.runs.push_back(bench_.run(made.machine, detour));
  }
  made.returned = Bench::registers_returned(made.machine);
  if (made.runs.back().stop == Stop::kWantsKey) {
    made.fault = {"it waits for a key when it should return"};
  } else if (!made.returned) {
    made.fault = {"it does not return"};
  } else if (made.runs.size() <= arguments.keys.size()) {
    made.fault = {"it returns before it has a good key"};
  } else {
    made.fault = contract(made);
  }
  return made;
}

void Inside::check_registers(const Subroutine& subroutine, const std::string& keys,
                             const Call& made) {
  for (std::size_t number = 0; number < kLinkRegister; ++number) {
    const Word before = made.runs.front().start.registers().r[number];
    const Word after = made.returned->r[number];
    if (before == after || (number == 1 && subroutine.has_result)) continue;
    const std::string name = fmt::format("R{}", number);
    bench_.fail(subroutine.name, "it does not keep " + name, keys, [&](Failure& failure) {
      const Mismatch mismatch = differing(name, before, after);
      failure.expected = mismatch.expected;
      failure.actual = mismatch.actual;
      for (const Run& run : made.runs) {
        if (const auto blamed = bench_.blame_for_register(run, number))
          bench_.point_at(failure, run, *blamed, true);
      }
    });
  }
}

}  // namespace lc2::grader
