#include "server/rig.hpp"

namespace ttt::server {
namespace {

class MachineView : public Rig {
 protected:
  v1::Trace inspect(Client& client, std::uint32_t step, std::uint32_t first = 0) {
    client.ask(fmt::format("inspect {{ step: {} first: {} }}", step, first));
    finish_slices();
    return client.frames.back().trace();
  }

  static std::vector<std::string> outline(const v1::Trace& trace) {
    std::vector<std::string> lines;
    for (const v1::Routine& each : trace.routines()) {
      lines.push_back(fmt::format("{} {} x{}", each.depth(), each.name(), each.calls()));
    }
    return lines;
  }
};

TEST_F(MachineView, ListsAStepBySubroutineAndChangesNothing) {
  auto [ann, bob] = start_match();
  const std::uint64_t before = server.counters().guest_instructions;
  ann.press('5');
  const std::uint64_t ran = server.counters().guest_instructions - before;
  bob.press('1');

  Client& spectator = watch(ann.match());
  EXPECT_GT(inspect(spectator, 2).total(), 0) << "so that the next must start again";
  const v1::Trace trace = inspect(spectator, 1);
  EXPECT_EQ(trace.total(), ran);
  EXPECT_THAT(outline(trace), ElementsAre("2 TRAP_GETC x1", "1 GETVALIDINPUT x1", "2 TRAP_OUT x11",
                                          "0 MAIN x0", "1 UPDATEBOARD x1", "1 DRAWBOARD x1",
                                          "2 TRAP_PUTS x15", "1 EVALBOARD x1"));
  EXPECT_EQ(trace.instructions(0).address(), trace.before().pc());

  const v1::Executed update = inspect(spectator, 1, trace.routines(4).first()).instructions(0);
  EXPECT_EQ(update.label(), "UPDATEBOARD");
  EXPECT_EQ(update.statement(), "ST    R0, UPDATE_R0");
  EXPECT_EQ(update.after().r(1), '5');
  EXPECT_EQ(update.line().file(), "classic.asm");
  EXPECT_THAT(update.line().text(), HasSubstr("ST R0, UPDATE_R0"));
  EXPECT_EQ(trace.instructions(0).line().file(), "system/getc.asm");
  EXPECT_EQ(inspect(spectator, 1, trace.total() - 3).instructions_size(), 3);
  play(ann, bob, "327");
  EXPECT_EQ(spectator.view().display, classic_display("51327"));
}

TEST_F(MachineView, SeeksBreakpointsAndWritersAcrossSteps) {
  auto [ann, bob] = start_match();
  play(ann, bob, "513");
  const lc2::Symbols& labels = server.settings.games.at("classic")->source.programs.back().symbols;
  v1::Found found;
  const auto seek = [&, &asker = bob](std::uint64_t position, const std::string& goal) {
    asker.ask(fmt::format("seek {{ position: {} goal: GOAL_{} }}", position, goal));
    finish_slices();
    found = asker.frames.back().found();
    if (!found.is_found()) return std::string("nowhere");
    const v1::Executed there = inspect(asker, found.step(), found.first()).instructions(0);
    return fmt::format("{} {}: {}", found.step(), there.routine(), there.statement());
  };
  const std::uint64_t second = inspect(bob, 2).began_at();
  const std::string update = fmt::format("BREAKPOINT breakpoints: {}", labels.at("UPDATEBOARD"));
  EXPECT_EQ(seek(second, "NEXT_" + update), "2 UPDATEBOARD: ST    R0, UPDATE_R0");
  EXPECT_EQ(seek(second + found.first(), "CALLER"), "2 MAIN: JSRR  R2, #0");
  EXPECT_THAT(seek(second + found.first(), "AFTER_CALL"), HasSubstr("2 MAIN: LD    R2, TO_DRAW"));
  EXPECT_EQ(seek(second + found.first(), "AFTER_CALL"), "2 MAIN: JSRR  R2, #0");
  EXPECT_THAT(seek(second + found.first(), "AFTER_CALL"), HasSubstr("2 MAIN: JSR   EVALBOARD"));
  EXPECT_EQ(seek(second, "LAST_" + update), "1 UPDATEBOARD: ST    R0, UPDATE_R0");
  EXPECT_EQ(seek(0, "LAST_" + update), "nowhere");
  EXPECT_EQ(seek(UINT64_MAX, "NEXT_" + update), "nowhere");
  EXPECT_EQ(seek(UINT64_MAX, fmt::format("WRITER_OF_WORD subject: {}", labels.at("BOARD"))),
            "2 UPDATEBOARD: STR   R0, R2, #0");
  EXPECT_THAT(seek(0, fmt::format("WRITER_OF_BYTE subject: {}", classic_display("5").size())),
              HasSubstr("2 TRAP_OUT: STI"));

  bob.ask(fmt::format("peek {{ position: {} where: 'board' }}", second));
  finish_slices();
  std::string board;
  for (const auto& word : bob.frames.back().memory().words())
    board += static_cast<char>(word.value());
  EXPECT_THAT(board, testing::StartsWith("1234X6789"));
}

TEST_F(MachineView, PeeksAtAnOffsetFromALabel) {
  auto [ann, bob] = start_match();
  const lc2::Word board =
      server.settings.games.at("classic")->source.programs.back().symbols.at("BOARD");
  const auto first_address = [&, &asker = bob](std::string_view where) {
    asker.ask(fmt::format("peek {{ where: '{}' }}", where));
    finish_slices();
    const auto& words = asker.frames.back().memory().words();
    return words.empty() ? std::nullopt : std::optional(words[0].address());
  };
  EXPECT_EQ(first_address("BOARD+1"), board + 1);
  EXPECT_EQ(first_address("board - x10"), board - 16);
  EXPECT_EQ(first_address("x3000+2"), 0x3002);
  for (const char* wrong : {"BOARD+", "+1", "BORED+1"})
    EXPECT_EQ(first_address(wrong), std::nullopt) << wrong;
  EXPECT_THAT(bob.take_errors(), testing::SizeIs(3));
}

TEST_F(MachineView, SeeksAlikeFromCheckpointsAndChargesForIt) {
  limits.work_per_address = 1h;
  Client& ann = host("ann", "game: 'solo'");
  for (int count = 0; count < 300; ++count) ann.press('e');
  const std::size_t offset = ann.view().display.size();
  for (int count = 0; count < 100; ++count) ann.press('e');
  Client& viewer = connect({.network = 1}).ask(fmt::format("watch {{ match: '{}' }}", ann.match()));
  const auto cost_of = [&](const std::string& request) {
    const std::uint64_t before = server.counters().nanoseconds_charged;
    viewer.ask(request);
    finish_slices();
    return server.counters().nanoseconds_charged - before;
  };
  const std::uint64_t near =
      cost_of(fmt::format("seek {{ goal: GOAL_WRITER_OF_BYTE subject: {} }}", offset));
  EXPECT_EQ(viewer.frames.back().found().step(), 301);
  EXPECT_GT(cost_of("seek { goal: GOAL_NEXT_BREAKPOINT breakpoints: 1 }"), 5 * near);
}

TEST_F(MachineView, ShowsNoKeyBeforeItIsCommitted) {
  auto [ann, bob] = start_match();
  server.disk = Disk::kStalls;
  ann.press('5');
  bob.ask("seek { goal: GOAL_NEXT_BREAKPOINT breakpoints: 0x3008 }");
  finish_slices();
  EXPECT_FALSE(bob.frames.back().found().is_found());
  inspect(bob, 1);
  EXPECT_THAT(bob.take_errors(), ElementsAre(v1::ERROR_CODE_BAD_REQUEST));
}

TEST_F(MachineView, ALongStepIsTracedInSlicesAndItsAnswerFits) {
  const std::string label(200, 'L');
  limits.budgets.step_instructions = 200'000;
  add_game("long", fmt::format("{0} ADD R1, R1, #1\nJSR {0}", label));
  Client& ann = host("ann", "game: 'long'");
  finish_slices();
  const auto is_working = [&] {
    return server.shard(0).scheduler().has_slices_to_run() ||
           server.shard(1).scheduler().has_slices_to_run();
  };
  ann.ask("inspect { step: 0 }");
  EXPECT_TRUE(is_working());
  ann.hang_up();
  EXPECT_FALSE(is_working()) << "the work ends with the asker";

  const v1::Trace trace = inspect(watch(ann.match()), 0);
  EXPECT_EQ(trace.total(), limits.budgets.step_instructions);
  EXPECT_LT(trace.ByteSizeLong(), 28'000);
}

TEST_F(MachineView, ALateStepCostsNoMoreThanAnEarlyOneAndShowsTheSameCalls) {
  limits.work_per_address = 1h;
  Client& ann = host("ann", "game: 'solo'");
  for (int count = 0; count < 3000; ++count) ann.press('e');
  Client& viewer = connect({.network = 1}).ask(fmt::format("watch {{ match: '{}' }}", ann.match()));
  const auto cost_from = [&](std::uint32_t first) {
    const std::uint64_t before = server.counters().nanoseconds_charged;
    for (std::uint32_t step = first; step < first + 50; ++step) {
      EXPECT_EQ(outline(inspect(viewer, step)), outline(inspect(ann, 2)));
    }
    return server.counters().nanoseconds_charged - before;
  };
  EXPECT_LT(5 * cost_from(2950), 6 * cost_from(100));
}

}  // namespace
}  // namespace ttt::server
