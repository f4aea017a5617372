#include "outside.hpp"

namespace lc2::grader {
namespace {

using rules::Standing;

bool is_square(char key) {
  return key >= '1' && key <= '9';
}

// The check that a wrong message or a wrong stop falls under, and how to say so.
struct Topic {
  std::string_view check;
  std::string_view wrong_message;
};

Topic topic_of(char key, bool is_move, bool is_over) {
  if (key == 'q') return {"quit", "it announces something after q"};
  if (is_over) return {"result", "the game's outcome is missing or wrong"};
  if (is_move) return {"result", "it refuses a good move, or ends a game that is not over"};
  if (is_square(key)) return {"occupied", "a square that is taken is not refused as such"};
  return {"invalid", "an invalid key is not refused as such"};
}

// Returns whether the machine stopped as it should.
bool check_stop(Bench& bench, const std::string& keys, const Run& run,
                const Expectation& expected) {
  const auto fail = [&](std::string_view problem) {
    bench.fail_to_stop("halting", problem, keys, run, describe(expected));
    return false;
  };
  if (run.stop == Stop::kBudgetSpent) return fail("it runs on, and neither halts nor reads a key");
  if (expected.needs_prompt) {
    return run.stop == Stop::kWantsKey || fail("it halts when it should read a key");
  }
  if (run.stop == Stop::kWantsKey) {
    return fail(keys.ends_with('q') ? "it does not halt after q"
                                    : "it does not halt when the game is over");
  }
  return run.printed.find("illegal vector") == std::string::npos ||
         fail("it stops by accident, not with HALT");
}

void check_output(Bench& bench, Step& step, const Run& run, const Expectation& expected,
                  Topic topic) {
  const std::string& keys = step.position.keys;
  const bool has_stopped_well = check_stop(bench, keys, run, expected);
  step.can_go_on = has_stopped_well && expected.needs_prompt;
  if (run.stop == Stop::kBudgetSpent || run.printed.find("illegal vector") != std::string::npos) {
    return;
  }

  Expectation as_it_stopped = expected;
  as_it_stopped.needs_prompt = run.stop == Stop::kWantsKey;
  step.shows_board = true;
  for (const Mismatch& mismatch : compare(as_it_stopped, run.printed)) {
    if (bench.note_wording(keys, run, mismatch)) continue;
    if (mismatch.part == Mismatch::Part::kBoard) {
      step.shows_board = false;
      bench.fail("board", "the board is missing or has the wrong marks (UPDATEBOARD or DRAWBOARD)",
                 keys, run, mismatch);
    } else if (mismatch.part == Mismatch::Part::kMessage) {
      step.can_go_on = false;
      bench.fail(topic.check, topic.wrong_message, keys, run, mismatch);
    } else if (expected.needs_prompt) {
      step.can_go_on &= mismatch.actual.empty();
      bench.fail("prompt", "the prompt is missing or names the wrong player", keys, run, mismatch);
    }
  }
}

// The longest game that can follow, so that a miscounted move shows.
char patient_move(const rules::Board& board) {
  const std::string free = board.free_squares();
  for (const char square : free) {
    rules::Board next = board;
    next.play(square);
    if (next.standing() == Standing::kInProgress) return square;
  }
  return free.front();
}

void check_refusal(Bench& bench, const Position& at, char key, bool plays_on) {
  if (bench.is_exhausted()) return;
  Step step = check_key(bench, at, key);
  while (plays_on && step.can_go_on) {
    step = check_key(bench, step.position, patient_move(step.position.board));
  }
}

// Printable ones first, since they make the clearest examples.
std::string all_invalid_keys() {
  std::string keys = "0:Qx";
  for (int count = 0; count < 256; ++count) {
    const auto key = static_cast<char>(('!' + count) % 256);
    if (!is_square(key) && key != 'q' && keys.find(key) == std::string::npos) keys += key;
  }
  return keys;
}

}  // namespace

Step check_start(Bench& bench) {
  Step step{{bench.boot()}};
  const Run run = bench.run(step.position.machine);
  check_output(bench, step, run,
               {.board = step.position.board, .needs_prompt = true, .allows_anything_else = true},
               {});
  return step;
}

Step check_key(Bench& bench, const Position& from, char key) {
  Step step{from};
  auto& [machine, board, keys] = step.position;
  const bool is_move = board.is_free(key);
  if (is_move) board.play(key);
  const bool is_over = board.standing() != Standing::kInProgress;
  keys += key;
  machine.press(key);

  Expectation expected{.board = board,
                       .needs_board = is_move,
                       .message = outcome_text(board.standing()),
                       .needs_prompt = !is_over && key != 'q',
                       .echo = key};
  if (!is_move && key != 'q') expected.message = is_square(key) ? kOccupied : kInvalid;
  check_output(bench, step, bench.run(machine), expected, topic_of(key, is_move, is_over));
  return step;
}

void check_refusals(Bench& bench, const Position& at, std::size_t turn) {
  static const std::string invalid = all_invalid_keys();
  check_key(bench, at, 'q');

  // Playing on after every one would take several times as long, so they take turns at that.
  std::size_t occupied = 0;
  for (char square = '1'; square <= '9'; ++square) {
    if (!at.board.is_free(square)) {
      check_refusal(bench, at, square, occupied++ == turn % at.keys.size());
    }
  }
  if (at.keys.size() < 2) {
    for (const char key : invalid) check_refusal(bench, at, key, at.keys.empty());
  }
  check_refusal(bench, at, invalid[turn % invalid.size()], true);
}

}  // namespace lc2::grader
