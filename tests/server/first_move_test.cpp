// Until each player has made a first move, no clock runs and nobody can lose by time or absence.
#include "server/rig.hpp"

namespace ttt::server {
namespace {

constexpr const char* kShortClock = "clock { initial_ms: 10000 increment_ms: 2000 }";
constexpr const char* kCallOff = "resign { only_if_waiting: true }";

// Every way in which a match of two can begin.
class FirstMoves : public Rig, public testing::WithParamInterface<std::string> {
 protected:
  // Returns X and then O.
  std::pair<Client&, Client&> begin(const std::string& clock = "") {
    if (GetParam() == "pairing") {
      Client& first = connect().ask(fmt::format("play {{ {} {} }}", as("ann"), clock));
      return {first, connect().ask(fmt::format("play {{ {} {} }}", as("bob"), clock))};
    }
    auto [ann, bob] = start_match(clock);
    if (GetParam() == "invite") return {ann, bob};
    ann.ask("resign {}").ask("rematch {}");
    const std::string next = bob.ask("rematch {}").view().state.rematch();
    Client& x = resume("bob", next);
    return {x, resume("ann", next)};
  }

  static std::string detail(Client& viewer) { return viewer.view().state.outcome().detail(); }
};

INSTANTIATE_TEST_SUITE_P(Each, FirstMoves, testing::Values("invite", "pairing", "rematch"),
                         [](const auto& each) { return each.param; });

TEST_P(FirstMoves, NoClockRunsAndTheTimeAllowedIsAtLeastTheGracePeriod) {
  auto [x, o] = begin(kShortClock);
  EXPECT_FALSE(o.view().state.clock_running());
  EXPECT_EQ(o.view().state.first_move().left_ms(), 60'000);
  pass(40s);
  x.press('z');
  EXPECT_EQ(o.view().state.first_move().left_ms(), 20'000) << "an invalid key is no move";
  EXPECT_EQ(o.player(v1::SEAT_X).clock_ms(), 10'000);
  pass(20s - 1ms);
  EXPECT_EQ(o.result(), "");
  pass(1ms);
  EXPECT_EQ(o.result(), "none (abandoned)");
  EXPECT_EQ(detail(o), "X made no first move in time");
}

TEST_P(FirstMoves, TheSecondPlayerHasAsLongAndThenTheClocksStart) {
  auto [x, o] = begin("clock { initial_ms: 90000 increment_ms: 2000 }");
  pass(89s);
  x.press('5');
  EXPECT_EQ(x.view().state.first_move().left_ms(), 90'000);
  pass(89s);
  o.press('1');
  EXPECT_FALSE(x.view().state.has_first_move());
  EXPECT_TRUE(x.view().state.clock_running());
  for (const v1::Seat seat : kSeats) EXPECT_EQ(x.player(seat).clock_ms(), 90'000);
  EXPECT_EQ(x.ask("list_steps {}").frames.back().step_list().first_timed_step(), 3);
  pass(90s);
  EXPECT_EQ(x.result(), "O (clock)");
}

TEST_P(FirstMoves, WithNoClockTheTimeAllowedIsTheIdleTime) {
  auto [x, o] = begin();
  x.press('5');
  pass(limits.idle_time - 1ms);
  EXPECT_EQ(x.result(), "");
  pass(1ms);
  EXPECT_EQ(x.result(), "none (abandoned)");
  EXPECT_EQ(detail(x), "O made no first move in time");
}

TEST_P(FirstMoves, NobodyLosesByStayingAwayEvenAfterTheirOwnMove) {
  auto [x, o] = begin();
  x.press('5');
  x.hang_up();
  EXPECT_EQ(o.view().state.first_move().left_ms(), 60'000);
  pass(limits.grace);
  EXPECT_EQ(o.result(), "none (abandoned)");
  EXPECT_EQ(detail(o), "X stayed away too long");
}

TEST_P(FirstMoves, WhoeverHasWaitedForTheGracePeriodMayCallItOff) {
  auto [x, o] = begin();
  EXPECT_EQ(o.view().state.first_move().call_off_in_ms(), 60'000);
  pass(limits.grace - 1ms);
  EXPECT_THAT(o.ask(kCallOff).take_errors(), ElementsAre(v1::ERROR_CODE_STARTED));
  pass(1ms);
  EXPECT_THAT(x.ask(kCallOff).take_errors(), ElementsAre(v1::ERROR_CODE_STARTED));
  EXPECT_EQ(o.ask(kCallOff).result(), "none (abandoned)");
  EXPECT_EQ(detail(x), "X made no first move, so O called it off");
}

TEST_P(FirstMoves, ARestartChangesNoneOfIt) {
  auto [x, o] = begin(kShortClock);
  pass(5s);
  x.press('5');
  crash();
  Client& back = resume(GetParam() == "rematch" ? "bob" : "ann", x.match());
  EXPECT_EQ(back.player(v1::SEAT_X).clock_ms(), 10'000);
  pass(limits.grace);
  EXPECT_EQ(back.result(), "none (abandoned)");
}

// As it does in a cluster while a node of version 0.2 runs.
using OlderMatches = Rig;

TEST_F(OlderMatches, KeepTheirRules) {
  start_in_format(Format::kVersion02);
  auto [ann, bob] = start_match(kShortClock);
  EXPECT_FALSE(bob.view().state.has_first_move());
  pass(3s);
  ann.press('5');
  crash();
  Client& back = resume("bob", bob.match());
  EXPECT_EQ(back.player(v1::SEAT_X).clock_ms(), 9000);
  pass(10s);
  EXPECT_EQ(back.result(), "X (clock)");
}

TEST_F(OlderMatches, SpareAHostOnlyUntilBothHaveBeenThereTogether) {
  start_in_format(Format::kVersion02);
  for (const bool does_look_in : {false, true}) {
    const std::string name = does_look_in ? "ann" : "amy";
    Client& ann = host(name, "clock { initial_ms: 1000 }");
    ann.hang_up();
    Client& bob = join(ann, name + "-o");
    if (does_look_in) resume(name, ann.match()).hang_up();
    pass(limits.grace);
    EXPECT_EQ(bob.result(), does_look_in ? "O (clock)" : "none (abandoned)");
  }
}

}  // namespace
}  // namespace ttt::server
