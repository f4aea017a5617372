#include "lc2/machine.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "emu/cases.hpp"
#include "emu/machines.hpp"
#include "lc2/checkpoints.hpp"

namespace lc2 {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

// The original simulator's output was recorded as Latin-1, which JSON holds as UTF-8.
std::string latin1_to_utf8(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
    text += static_cast<char>(byte >= 0x80 ? 0x80 | (byte & 0x3F) : byte);
  }
  return text;
}

TEST(Machine, PrintsWhatTheOriginalSimulatorPrinted) {
  const auto cases = read_cases("cpu_cases.jsonl");
  ASSERT_EQ(cases.size(), 40);
  for (const auto& each : cases) {
    SCOPED_TRACE(each["name"].get<std::string>());
    Machine machine(boot_image(program_from_hex(each["words"])));
    const Transcript transcript = type(machine, each["keys"].get<std::string>());
    EXPECT_EQ(transcript.stop, Stop::kHalted);
    EXPECT_EQ(latin1_to_utf8(transcript.display), each["display"].get<std::string>());
  }
}

TEST(Machine, PowersOnAtTheOriginWithZeros) {
  EXPECT_EQ(boot("HALT", "x4567").registers(), (Registers{.pc = 0x4567, .condition = kZero}));
}

TEST(Machine, LastWordOfAPageAddressesTheNextPage) {
  Machine machine = boot("LEA R1, x005\nHALT", "x31FF");
  type(machine);
  EXPECT_EQ(machine.registers().r[1], 0x3205);
}

TEST(Machine, AddressesWrapAtSixteenBits) {
  Machine machine = boot("LD R1, BASE\nLDR R2, R1, #63\nHALT\nBASE .FILL xFFE1");
  type(machine);
  EXPECT_EQ(machine.registers().r[2], 0x0400) << "the GETC vector, at x0020";
}

TEST(Machine, JsrrThroughR7FallsThrough) {
  Machine machine = boot("JSRR R7, #0\nADD R1, R7, #0\nHALT");
  type(machine);
  EXPECT_EQ(machine.registers().r[1], 0x3001);
}

TEST(Machine, ExecutesNothingWhileItWaitsOrAfterItHalts) {
  Machine machine = boot("GETC\nHALT");
  for (const auto& [keys, stop] : {std::pair{"", Stop::kWantsKey}, {"k", Stop::kHalted}}) {
    ASSERT_EQ(type(machine, keys).stop, stop);
    const Machine before = machine;
    EXPECT_EQ(type(machine).stop, stop);
    EXPECT_EQ(machine, before);
  }
}

TEST(Machine, TakesNoKeyThatItDidNotAskFor) {
  EXPECT_THROW(boot("GETC").press('k'), std::logic_error);
}

TEST(Machine, StopsExactlyAtEitherBudget) {
  Machine machine = boot("LD R0, STAR\nAGAIN OUT\nBR AGAIN\nSTAR .FILL x2A");
  std::string display;
  EXPECT_EQ(machine.run({.instructions = 1000}, display), Stop::kBudgetSpent);
  EXPECT_EQ(machine.instructions(), 1000);
  display = "kept";
  EXPECT_EQ(machine.run({.display_bytes = 3}, display), Stop::kBudgetSpent);
  EXPECT_EQ(display, "kept***");
}

TEST(Machine, MachinesOfOneImageDoNotSeeEachOther) {
  Machine first = boot("GETC\nST R0, KEPT\nGETC\nLD R0, KEPT\nOUT\nGETC\nKEPT .BLKW 1");
  Machine second = first;
  type(first, "a");
  type(second, "b");
  EXPECT_EQ(type(first, ".").display, "a");
  EXPECT_EQ(type(second, ".").display, "b");
}

TEST(Traps, InPromptsEchoesAndReturnsTheKey) {
  Machine machine = boot("IN\nHALT");
  EXPECT_EQ(type(machine, "k").display, std::string("\nInput a character>k\n") + kHalting);
  EXPECT_EQ(machine.registers().r[0], 'k');
}

TEST(Traps, PutspStopsAtAZeroWordOrHighByteAndEndsTheLine) {
  Machine machine = boot(R"(LEA R0, EVEN
                            PUTSP
                            LEA R0, ODD
                            PUTSP
                            GETC
                       EVEN .STRINGZP "ab"
                        ODD .FILL x6463 .FILL x0065 .FILL x6766)");
  EXPECT_EQ(type(machine).display, "ab\ncde\n");
}

TEST(Traps, AnUnassignedVectorSaysSoAndHalts) {
  for (const char* vector : {"x00", "x1F", "x26", "xFF"}) {
    Machine machine = boot(std::string("TRAP ") + vector);
    const Transcript transcript = type(machine);
    EXPECT_THAT(transcript.display, AllOf(HasSubstr("illegal"), EndsWith(kHalting)));
    EXPECT_EQ(transcript.stop, Stop::kHalted);
  }
}

TEST(Traps, RunAsGuestCodeThatOverwritesOnlyR7) {
  for (const std::string trap : {"GETC", "OUT", "PUTS", "IN", "PUTSP"}) {
    SCOPED_TRACE(trap);
    Machine machine = boot(trap + "\nSPIN BR SPIN\n.STRINGZ \"hi\"", "x9000");
    machine.registers().r = {0x9002, 1, 2, 3, 4, 5, 6, 7};
    type(machine, "k");
    const Word r0 = trap == "GETC" || trap == "IN" ? 'k' : 0x9002;
    EXPECT_EQ(machine.registers(), (Registers{{r0, 1, 2, 3, 4, 5, 6, 0x9001}, 0x9001, kNegative}));
  }
}

Machine boot_with_handler(const std::string& handler) {
  return boot(R"(        LEA R0, HANDLER
                         STI R0, VECTOR
                         LD  R6, STACK
                         LD  R0, ENABLE
                         STI R0, KBSR
                 IDLE    BRp IDLE
                         HALT
                 VECTOR  .FILL x0000
                 STACK   .FILL x4000
                 ENABLE  .FILL x4000
                 KBSR    .FILL xF400
                 KBDR    .FILL xF401
                 HANDLER )" +
              handler);
}

TEST(Interrupts, AnIdleProgramWantsAKeyAfterAFixedCount) {
  Machine machine = boot_with_handler("RTI");
  EXPECT_EQ(type(machine).stop, Stop::kWantsKey);
  EXPECT_EQ(machine.instructions(), 5 + kInstructionsBeforeInterrupt);
}

TEST(Interrupts, PushPcThenConditionUpwardsAndRtiRestoresThem) {
  Machine machine = boot_with_handler("LDI R0, KBDR\nOUT\nAND R0, R0, #0\nRTI");
  const Transcript transcript = type(machine, "abc");
  EXPECT_EQ(transcript.display, "abc");
  EXPECT_EQ(transcript.stop, Stop::kWantsKey);
  EXPECT_EQ(machine.peek(0x4001), 0x3005);
  EXPECT_EQ(machine.peek(0x4002), kPositive);
  EXPECT_EQ(machine.registers().r[6], 0x4000);
}

TEST(Interrupts, AHandlerIsNotInterruptedBeforeItsRti) {
  Machine machine = boot_with_handler("LDI R0, KBDR\nGETC\nOUT\nADD R1, R6, #0\nRTI");
  EXPECT_EQ(type(machine, "ab").display, "b");
  EXPECT_EQ(machine.registers().r[1], 0x4002);
}

// Gives a key whenever one is wanted, and stops at exactly `total` instructions.
std::string run_in_slices(Machine& machine, std::uint64_t total,
                          const std::vector<unsigned>& slices) {
  std::string display;
  for (std::size_t turn = 0; machine.instructions() < total; ++turn) {
    machine = Machine(machine);
    const unsigned slice = slices[turn % slices.size()];
    const Stop stop = machine.run(
        {std::min<std::uint64_t>(slice, total - machine.instructions()), slice}, display);
    if (stop == Stop::kHalted) break;
    if (stop == Stop::kWantsKey) {
      machine.press(static_cast<char>('1' + machine.instructions() % 10));
    }
  }
  return display;
}

void check_slicing_changes_nothing(const Machine& start, unsigned total) {
  const auto slices =
      *rc::gen::nonEmpty(rc::gen::container<std::vector<unsigned>>(rc::gen::inRange(1U, 2000U)));
  Machine whole = start;
  Machine sliced = start;
  const std::string expected = run_in_slices(whole, total, {total});
  const std::string actual = run_in_slices(sliced, total, slices);
  RC_ASSERT(actual == expected);
  RC_ASSERT(sliced == whole);
}

RC_GTEST_PROP(Slicing, ChangesNothingInRandomPrograms, ()) {
  const auto words = *rc::gen::container<std::vector<Word>>(
      kPageWords, rc::gen::resize(100, rc::gen::arbitrary<Word>()));
  check_slicing_changes_nothing(Machine(boot_image({.origin = 0x3000, .words = words})), 10'000);
}

RC_GTEST_PROP(Slicing, ChangesNothingInAGame, ()) {
  check_slicing_changes_nothing(Machine(boot_image(find_bundled_game("classic")->program)), 10'000);
}

RC_GTEST_PROP(Slicing, ChangesNothingWithInterrupts, ()) {
  static const Machine start = boot_with_handler("LDI R0, KBDR\nOUT\nRTI");
  check_slicing_changes_nothing(start, kInstructionsBeforeInterrupt + 1000);
}

TEST(Machines, OfMoreProgramsThanAThreadKeepsReadyDoNotMix) {
  std::vector<Machine> machines;
  for (Word number = 0; number < 100; ++number) {
    // LD R0, LD R1 and a branch to itself, then a number, and in every other one a second.
    Program program{.origin = 0x3000, .words = {0x2003, 0x2204, 0x0E02, number}};
    if (number % 2 == 0) program.words.push_back(number);
    machines.emplace_back(std::make_shared<const Image>(std::span(&program, 1)));
  }
  for (int round = 0; round < 2; ++round) {
    for (Word number = 0; number < 100; ++number) {
      std::string display;
      machines[number].jump(0x3000);
      machines[number].run({.instructions = 2000}, display);
      ASSERT_EQ(machines[number].registers().r[0], number);
      ASSERT_EQ(machines[number].registers().r[1], number % 2 == 0 ? number : 0);
    }
  }
}

TEST(Checkpoints, StayWithinTheirRoomAndEvenlySpread) {
  struct State {
    std::uint64_t at;
    static std::size_t bytes() { return 92; }
  };
  Checkpoints<State> checkpoints(10, 10'000);
  for (std::uint64_t at = 0; at <= 100'000; ++at) {
    if (checkpoints.is_due(at)) checkpoints.add(at, {at});
    ASSERT_LE(checkpoints.bytes(), 10'000);
  }
  for (std::uint64_t wanted = 3'000; wanted <= 100'000; wanted += 997) {
    EXPECT_LT(wanted - checkpoints.latest([&](const State& each) { return each.at <= wanted; })->at,
              3'000);
  }
}

}  // namespace
}  // namespace lc2
