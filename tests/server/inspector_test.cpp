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
  EXPECT_EQ(inspect(spectator, 1, trace.total() - 3).instructions_size(), 3);
  play(ann, bob, "327");
  EXPECT_EQ(spectator.view().display, classic_display("51327"));
}

TEST_F(MachineView, ShowsNoKeyBeforeItIsCommitted) {
  auto [ann, bob] = start_match();
  server.disk = Disk::kStalls;
  ann.press('5');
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
    return server.shard(0).scheduler().has_running_machines() ||
           server.shard(1).scheduler().has_running_machines();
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
