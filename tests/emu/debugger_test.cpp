#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "emu/machines.hpp"
#include "emu/random_program.hpp"
#include "lc2/debugger/shell.hpp"
#include "support/scale.hpp"

namespace lc2::debugger {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

constexpr std::string_view kSomeKeys = "abcdefgh";

struct Passed {
  Machine machine;
  std::string display;
};

// How things stand at every position, by running straight through with no debugger.
std::vector<Passed> run_straight(Machine machine, Position end) {
  std::vector<Passed> all;
  std::string display;
  for (std::string_view keys = kSomeKeys; machine.instructions() == all.size();) {
    for (bool is_new = true; is_new;) {
      machine.run({.instructions = 0}, display);
      is_new = machine.wants_key() && !keys.empty();
      if (is_new) machine.press(keys.front());
      keys.remove_prefix(is_new ? 1 : 0);
    }
    all.push_back({machine, display});
    if (machine.instructions() < end) machine.run({.instructions = 1}, display);
  }
  return all;
}

Pause finish(Debugger& debugger, std::uint64_t slice) {
  std::string printed;
  std::optional<Pause> pause;
  while (!(pause = debugger.work(slice, printed))) {
  }
  return *pause;
}

bool has_passed_over(const Breakpoint& breakpoint, const std::vector<Passed>& straight,
                     Position from, Position to) {
  const Word address = breakpoint.address;
  for (Position at = std::min(from, to) + 1; at < std::max(from, to); ++at) {
    const Machine& machine = straight[at].machine;
    const Machine& before = straight[from < to ? at - 1 : at + 1].machine;
    if (breakpoint.is_watch ? machine.peek(address) != before.peek(address)
                            : machine.registers().pc == address)
      return true;
  }
  return false;
}

TEST(Debugger, ReachesTheSameStateByAnyPathAsByRunningStraightThere) {
  constexpr Position kEnd = 400;
  for (std::uint32_t seed = 0; seed < ttt::test::from_environment("TTT_PROGRAMS", 1000) / 4;
       ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Program program = random_program(random);
    const Machine start(boot_image(program));
    const std::vector<Passed> straight = run_straight(start, kEnd);
    Recording recording(start, kEnd, 1 + random() % 60);
    recording.add_keys(kSomeKeys);
    Debugger debugger(recording);
    for (int count = 0; count < 40; ++count) {
      if (random() % 4 == 0) {
        debugger.breakpoints[static_cast<int>(random() % 2)] = {
            static_cast<Word>(program.origin + random() % kCodeWords), random() % 2 == 0};
      }
      const auto motion = static_cast<Motion>(random() % 4);
      const auto direction = static_cast<Direction>(random() % 2);
      const bool is_jump = random() % 5 == 0;
      const Position from = debugger.now().position();
      is_jump ? debugger.go_to(random() % kEnd) : debugger.begin(motion, direction);
      finish(debugger, 1 + random() % 100);

      const Position to = debugger.now().position();
      ASSERT_LT(to, straight.size());
      ASSERT_TRUE(debugger.now().machine == straight[to].machine) << "at " << to;
      ASSERT_EQ(debugger.now().display, straight[to].display);
      if (is_jump) continue;
      const Position next = direction == Direction::kForward
                                ? std::min(from + 1, straight.size() - 1)
                                : from - std::min<Position>(from, 1);
      if (motion == Motion::kStep) {
        ASSERT_EQ(to, next);
      }
      ASSERT_TRUE(direction == Direction::kForward ? to >= next : to <= next);
      for (const auto& [number, each] : debugger.breakpoints)
        ASSERT_FALSE(has_passed_over(each, straight, from, to)) << from << " to " << to;
    }
  }
}

TEST(LoopFinder, CallsNoProgramStuckThatWillYetDoSomething) {
  const auto ends_stuck = [](const std::string& statements) {
    Recording recording(boot(statements));
    Debugger debugger(recording);
    debugger.begin(Motion::kContinue, Direction::kForward);
    return finish(debugger, 1'000'000).cause == Pause::Cause::kStuck;
  };
  EXPECT_TRUE(ends_stuck("A BR A"));
  EXPECT_TRUE(ends_stuck("A ADD R1, R1, #1\nST R1, N\nBR A\nN .FILL 0"));
  EXPECT_FALSE(
      ends_stuck("A ADD R1, R1, #1\nBRnp A\nADD R2, R2, #1\nADD R3, R2, #-15\nBRn A\nHALT"));
  EXPECT_FALSE(ends_stuck(
      "A LD R1, N\nADD R1, R1, #1\nBRz B\nST R1, N\nAND R1, R1, #0\nBR A\nB HALT\nN .FILL 0"))
      << "only memory moves on";
  EXPECT_FALSE(ends_stuck("A LDI R0, KBSR\nBR A\nKBSR .FILL xF400"));
}

class Commands : public testing::Test {
 protected:
  Commands() {
    for (const Program& each : system_programs()) source.add({each});
    source.add(assembly);
  }

  std::string run(std::initializer_list<const char*> lines) {
    for (const char* line : lines) {
      said.clear();
      shell.execute(line);
    }
    return said;
  }

  const Assembly assembly = assemble(R"(.ORIG x3000
MAIN    ADD R1, R1, #1
        JSR TOTAL
        ADD R2, R1, #-5
        BRn MAIN
        GETC
        OUT
        HALT
TOTAL   LD R3, SUM
        ADD R3, R3, R1
        ST R3, SUM
        RET
SUM     .FILL 0
        .END)",
                                     "sum.asm");
  SourceMap source;
  Recording recording{Machine(boot_image(assembly.program))};
  std::string said;
  Shell::Console console{[this](std::string_view text) { said += text; }, [] { return false; }};
  Shell shell{recording, source, Shell::Subject::kProgram, console};
};

TEST_F(Commands, StopAtAConditionAndShowTheCalls) {
  EXPECT_THAT(run({"b total if R1 == 3", "c"}),
              AllOf(HasSubstr("Breakpoint 1."), HasSubstr("TOTAL   LD R3, SUM")));
  EXPECT_EQ(run({"p SUM"}), "SUM = x0003 (3)\n");
  EXPECT_EQ(run({"bt"}), "#0  TOTAL at x3007, sum.asm:9\n#1  MAIN at x3001, sum.asm:3\n");
  EXPECT_THAT(run({"finish"}), HasSubstr("sum.asm:4"));
  EXPECT_THAT(run({"delete", "reverse-next"}), HasSubstr("sum.asm:3"));
  EXPECT_THAT(run({"next", "reverse-step"}), HasSubstr("sum.asm:12"));
  EXPECT_THAT(run({"reverse-finish"}), HasSubstr("sum.asm:3"));
}

TEST_F(Commands, GoBackToTheStoreThatWroteAWord) {
  EXPECT_THAT(run({"continue"}), HasSubstr("wants a key"));
  EXPECT_THAT(run({"keys Z", "continue"}),
              AllOf(testing::StartsWith("Z"), HasSubstr("has halted")));
  EXPECT_THAT(run({"watch SUM", "rc"}),
              AllOf(HasSubstr("from x000A (10) to x000F (15)"), HasSubstr("ST R3, SUM")));
  EXPECT_EQ(run({"screen"}), "The display is empty.\n");
  EXPECT_THAT(run({"rc 9"}), HasSubstr("This is the start."));
}

TEST_F(Commands, AChangeHoldsFromThenOnAndNotBefore) {
  EXPECT_EQ(run({"break sum.asm:4", "c 2", "set SUM = 100", "c", "p SUM"}), "SUM = x0067 (103)\n");
  EXPECT_EQ(run({"rc 2", "p SUM"}), "SUM = x0001 (1)\n");
  EXPECT_EQ(run({"c 2", "x SUM 1"}), "SUM = x0067 (103)\n");
}

TEST_F(Commands, RunStartsAfreshAndStopsAtTheFirstInstruction) {
  EXPECT_EQ(run({"keys A", "step", "set SUM = 100", "run", "p SUM"}), "SUM = x000F (15)\n");
  EXPECT_THAT(run({"run"}), testing::StartsWith("A"));
  EXPECT_THAT(run({"run B"}), testing::StartsWith("B"));
  EXPECT_THAT(run({"break MAIN", "run"}),
              AllOf(HasSubstr("Breakpoint 1."), HasSubstr("(instruction 0)")));
  EXPECT_THAT(run({"step", "rc"}), HasSubstr("Breakpoint 1."));
}

TEST_F(Commands, ALineIsTheProgramsEvenWithinATrap) {
  EXPECT_THAT(run({"continue", "break 9"}), HasSubstr("x3007, sum.asm:9"));
  EXPECT_THROW(shell.execute("break 400"), std::invalid_argument);
}

TEST_F(Commands, GoBackOutOfACallMadeByHand) {
  EXPECT_THAT(run({"goto 9", "call TOTAL", "step 2", "rf"}), HasSubstr("(instruction 8)"));
}

TEST_F(Commands, TakeGdbsFormatsAndAConditionCode) {
  EXPECT_EQ(run({"x/2x MAIN"}), run({"x MAIN 2"}));
  EXPECT_EQ(run({"p/x R1\u00A0"}), "R1 = x0000 (0)\n");
  EXPECT_EQ(run({"break 5 if CC == Z", "continue", "p R1"}), "R1 = x0005 (5)\n");
}

TEST_F(Commands, SayHowToGoBackFromAMissingHalt) {
  EXPECT_THAT(run({"set PC = SUM", "continue"}), HasSubstr("'break x300B'"));
  EXPECT_THAT(run({"goto 0", "set SUM = xF099", "continue"}), HasSubstr("an illegal trap"));
}

TEST_F(Commands, NameWhatIsWrong) {
  for (const auto& [line, message] : {std::pair{"break TOTEL", "did you mean TOTAL?"},
                                      {"contnue", "try 'continue'"},
                                      {"watch R1", "only memory"},
                                      {"break other.asm:3", "no source file"},
                                      {"x SUM 99999", "whole number"},
                                      {"print", "usage: print WHAT"}}) {
    EXPECT_THAT(([this, typed = line] { shell.execute(typed); }),
                ThrowsMessage<std::invalid_argument>(HasSubstr(message)));
  }
  Shell on_match(recording, source, Shell::Subject::kMatch, console);
  EXPECT_THROW(on_match.execute("set R1 = 1"), std::invalid_argument);
  on_match.execute("help");
  EXPECT_THAT(said, Not(HasSubstr("keys")));
}

// Stores 5, 4, 3, 2, 1 from x7FFE on, so R1 crosses x8000. Returns what `print R1` says at the
// stop.
std::string r1_at_first_stop(const std::string& command) {
  const Assembly assembly = assemble(R"(.ORIG x3000
        LD  R1, FROM
        LD  R2, COUNT
LOOP    STR R2, R1, #0
        ADD R1, R1, #1
        ADD R2, R2, #-1
        BRp LOOP
        HALT
FROM    .FILL x7FFE
COUNT   .FILL 5
        .END)");
  SourceMap source;
  source.add(assembly);
  Recording recording{Machine(boot_image(assembly.program))};
  std::string said;
  Shell shell(recording, source, Shell::Subject::kProgram,
              {[&](std::string_view text) { said = text; }, [] { return false; }});
  for (const std::string& line : {command, std::string("continue"), std::string("print R1")})
    shell.execute(line);
  return said.substr(5, 5);
}

TEST(Conditions, MeanWhatTheyLookLike) {
  for (const auto& [command, r1] : {std::pair{"break LOOP if R1 > x7FFF", "x8000"},
                                    {"break LOOP if x8000 < R1", "x8001"},
                                    {"break LOOP if R1 >= 32769", "x8001"},
                                    {"break LOOP if R1 < 0", "x8000"},
                                    {"break LOOP if R1 == -32767", "x8001"},
                                    {"break LOOP if R1 == FROM", "x7FFE"},
                                    {"break LOOP if R1 > &FROM", "x7FFE"},
                                    {"break LOOP if PC == LOOP", "x7FFE"},
                                    {"break LOOP if *x7FFF == 4", "x8000"},
                                    {"watch x7FFE if x7FFE == 5", "x7FFE"},
                                    {"watch x8000 if x8000 == R2", "x8000"},
                                    {"watch x8000 if R1 == x8000", "x8000"}}) {
    EXPECT_EQ(r1_at_first_stop(command), r1) << command;
  }
}

TEST(Conditions, ThatCouldNeverStopAreRefusedWithTheReason) {
  for (const auto& [condition, reason] : {std::pair{"x7FFE == 5", "write *x7FFE"},
                                          {"R1 > 32767", "write it in hex"},
                                          {"R1 < x0000", "write it in decimal"},
                                          {"R1 == 70000", "does not fit"},
                                          {"CC == 0", "CC is N, Z or P"},
                                          {"R1 == Z", "neither a label"},
                                          {"*xF400 < 0", "a device's register"},
                                          {"R1 > 0 && R2 > 0", "one comparison"}}) {
    const std::string command = std::string("break LOOP if ") + condition;
    EXPECT_THAT([&] { r1_at_first_stop(command); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(reason)));
  }
}

}  // namespace
}  // namespace lc2::debugger
