#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "emu/machines.hpp"
#include "emu/random_program.hpp"
#include "emu/reference_stepper.hpp"
#include "lc2/call_stack.hpp"
#include "support/scale.hpp"

namespace lc2 {
namespace {

struct Twins {
  explicit Twins(const std::shared_ptr<const Image>& image) : machine(image), reference(*image) {}

  void run(std::uint64_t instructions, char key) {
    const Stop stop = machine.run({.instructions = instructions}, display);
    ASSERT_EQ(stop, reference.run_until(reference.instructions + instructions));
    ASSERT_EQ(machine.instructions(), reference.instructions);
    ASSERT_EQ(machine.registers(), reference.state);
    ASSERT_EQ(display, reference.display);
    if (stop != Stop::kWantsKey) return;
    machine.press(key);
    reference.press(key);
  }

  Machine machine;
  ReferenceStepper reference;
  std::string display;
};

TEST(FastPath, AgreesWithAPlainStepperOnRandomPrograms) {
  for (std::uint32_t seed = 0; seed < ttt::test::from_environment("TTT_PROGRAMS", 1000); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Program program = random_program(random);
    const auto image = boot_image(program);
    // Two machines of one image take turns, so each finds code that the other has decoded.
    std::array both{Twins(image), Twins(image)};
    for (Twins& twins : both) {
      for (Word& value : twins.reference.state.r) {
        value = static_cast<Word>(program.origin + random() % kCodeWords);
      }
      twins.machine.registers() = twins.reference.state;
    }
    for (int turn = 0; turn < 30; ++turn) {
      const std::uint64_t instructions = random() % (seed % 50 == 0 ? 40'000 : 3'000);
      ASSERT_NO_FATAL_FAILURE(both[turn % 2].run(instructions, static_cast<char>(random())));
    }
    for (const Twins& twins : both) {
      for (Word at = 0; at < 2 * kCodeWords; ++at) {
        const auto address = static_cast<Word>(program.origin + at);
        ASSERT_EQ(twins.machine.peek(address), twins.reference.memory[address]);
      }
    }
  }
}

// Each case changes at most one word of PUTS or of its text, before the loop has run or after.
TEST(FastPath, RunsTheLoopOfPutsExactlyWhateverIsDoneToIt) {
  constexpr Word kPuts = 0x0450;
  constexpr Word kPutsWords = 20;
  const auto image = boot_image(assemble(R"(.ORIG x3000
                                      AGAIN ADD R0, R5, #0
                                            PUTS
                                            BR  AGAIN
                                            .END)")
                                    .program);
  for (std::uint32_t seed = 0; seed < ttt::test::from_environment("TTT_PROGRAMS", 1000); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Twins twins(image);
    const auto poke = [&](unsigned address, unsigned value) {
      twins.machine.poke(static_cast<Word>(address), static_cast<Word>(value));
      twins.reference.memory[static_cast<Word>(address)] = static_cast<Word>(value);
    };
    // A long text at one of the later places runs into a device.
    const Word text = std::array<Word, 3>{0x4000, 0xF3F0, 0xFFF0}[random() % 3];
    const std::size_t size = random() % (seed % 10 == 0 ? 1500 : 40);
    for (unsigned at = 0; at < size; ++at)
      poke(text + at, 1 + static_cast<unsigned>(random() % 300));
    twins.machine.registers().r[5] = twins.reference.state.r[5] = text;

    for (unsigned turn = 0; turn < 6; ++turn) {
      if (const auto word = static_cast<Word>(kPuts + random() % kPutsWords); turn == seed % 8)
        poke(word, twins.machine.peek(word) ^ 1U << random() % 16);
      ASSERT_NO_FATAL_FAILURE(twins.run(random() % 12'000, 'k'));
    }
  }
}

TEST(FastPath, KeepsTheSameCallStackAsATrace) {
  for (std::uint32_t seed = 0; seed < ttt::test::from_environment("TTT_PROGRAMS", 1000) / 4;
       ++seed) {
    std::mt19937 random(seed);
    const auto image = boot_image(random_program(random));
    std::array machines{Machine(image), Machine(image)};
    std::array calls{CallStack(image->start()), CallStack(image->start())};
    std::string display;
    for (int turn = 0; turn < 20; ++turn) {
      const Budget budget{.instructions = 1 + random() % 2'000};
      machines[0].run(budget, display, calls[0]);
      const Stop stop =
          machines[1].run(budget, display, [&](const Executed& each) { calls[1].follow(each); });
      // An interrupt that has just begun is noticed with its first instruction.
      for (CallStack& each : calls) each.begin_run(machines[0].registers().pc);
      ASSERT_TRUE(calls[0] == calls[1]) << "seed " << seed;
      for (Machine& machine : machines) {
        if (stop == Stop::kWantsKey) machine.press('k');
      }
    }
  }
}

TEST(FastPath, SeesAStoreToTheVeryNextInstructionEveryTime) {
  Machine machine = boot(R"(        LD  R2, COUNT
                            AGAIN   LD  R0, PATCHED
                                    ADD R0, R0, #1
                                    ST  R0, PATCHED
                            PATCHED ADD R1, R1, #0
                                    ADD R2, R2, #-1
                                    BRp AGAIN
                                    HALT
                            COUNT   .FILL #10)");
  type(machine);
  EXPECT_EQ(machine.registers().r[1], 55);
}

}  // namespace
}  // namespace lc2
