// Holds ttt-load's figures to the truth, which is known because the server is a stand-in.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/stand_in.hpp"
#include "load/comparison.hpp"

namespace ttt::load {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

double milliseconds(const Report& report, const std::string& figure) {
  return figures_of(report).at(figure).value() / 1000;
}

auto near(double truth, double share = 0.02) {
  return testing::DoubleNear(truth, share * truth);
}

struct Mode {
  const char* name;
  Plan plan;
};

class EveryPacing : public testing::TestWithParam<Mode> {
 protected:
  Plan plan = GetParam().plan;
};

INSTANTIATE_TEST_SUITE_P(
    Load, EveryPacing,
    testing::Values(Mode{"Closed", {.matches = 4}}, Mode{"OneMatch", {.matches = 1}},
                    Mode{"Thinking", {.matches = 50, .think_ms = 100}},
                    Mode{"LongThinking", {.matches = 1000, .think_ms = 4000}},
                    Mode{"Open", {.matches = 50, .moves_per_second = 300}},
                    Mode{"OpenAndThinking",
                         {.matches = 100, .think_ms = 100, .moves_per_second = 300}},
                    Mode{"SharedSockets", {.matches = 4, .connections = 3}}),
    [](const auto& each) { return each.param.name; });

TEST_P(EveryPacing, GivesTheTruePercentiles) {
  // Of 200 keys, 180 take 2 ms, 16 take 10 ms, 3 take 40 ms and one takes 90 ms.
  const auto delay = [](std::uint64_t key) {
    if (key % 200 == 0) return 90ms;
    if (key % 50 == 0) return 40ms;
    return key % 10 == 0 ? 10ms : 2ms;
  };
  const Report report = run_against({.move = delay}, plan, {"p99<41ms"});
  EXPECT_THAT(milliseconds(report, "p50"), near(2, 0.06));
  EXPECT_THAT(milliseconds(report, "p95"), near(10));
  EXPECT_THAT(milliseconds(report, "p99"), near(40));
  EXPECT_THAT(milliseconds(report, "max"), near(90));
  EXPECT_EQ(figures_of(report)["move.count"], report.results.moves);
  EXPECT_EQ(failure_of(report), std::nullopt);
  EXPECT_THAT(warnings_for(report), IsEmpty());
}

// Of all who came at an even pace, 30% met the stall, and waited for anything up to 3 s.
TEST_P(EveryPacing, ShowsAStallInThePercentiles) {
  const auto delay = [](std::uint64_t /*key*/) { return 5ms; };
  for (const auto from : {100ms, 3'001ms, 3'002ms, 6'500ms}) {
    const Report report = run_against({.move = delay, .stall_from = from, .stall_until = from + 3s},
                                      plan, {"p99<100ms"});
    EXPECT_THAT(milliseconds(report, "p50"), near(5));
    EXPECT_THAT(milliseconds(report, "p95"), near(3000 * (1 - 0.05 / 0.3), 0.06));
    EXPECT_THAT(milliseconds(report, "p99"), near(3000 * (1 - 0.01 / 0.3), 0.03));
    EXPECT_THAT(failure_of(report).value(), HasSubstr("not met: p99<100ms"));
    EXPECT_THAT(warnings_for(report), testing::Contains(HasSubstr("answered nothing for 3.0 s")));
  }
}

TEST_P(EveryPacing, DoesNotTakeASlowServerForAStalledOne) {
  plan.matches *= plan.moves_per_second ? 4 : 1;
  const Report report = run_against({.move = [](std::uint64_t /*key*/) { return 200ms; }}, plan);
  EXPECT_EQ(report.results.stalls, 0);
  EXPECT_THAT(milliseconds(report, "p99"), near(200));
}

TEST_P(EveryPacing, CountsEachPlantedErrorOnce) {
  const Report report = run_against({.garbled_key = 100, .refused_key = 200}, plan, {"p99<1s"});
  EXPECT_EQ(report.results.error_count(), 2);
  EXPECT_EQ(report.results.errors.at("wrong_byte").count, 1);
  EXPECT_EQ(report.results.errors.at("not_your_turn").count, 1);
  EXPECT_THAT(verdict_on(report), testing::StartsWith("Failed: 2 errors"));
}

TEST_P(EveryPacing, PassesNoGateOnceCutShort) {
  const Report cut = run_against({.interrupt_at = 1s}, plan, {"p99<1s", "errors==0"});
  EXPECT_THAT(judge(cut), testing::Each(testing::Field(&Verdict::is_met, false)));
  EXPECT_THAT(failure_of(cut).value(), HasSubstr("cut short"));
  const Report whole = run_against({}, plan);
  for (const Comparison& both :
       {Comparison{cut, whole, {"p99<+500%"}}, {whole, cut, {"p99<+500%"}}}) {
    EXPECT_THAT(failure_of(both).value(), HasSubstr("cut short"));
    EXPECT_THAT(warnings_for(both), ElementsAre(HasSubstr("cut short")));
  }
}

TEST_P(EveryPacing, LeavesTheWarmUpOutButNotItsErrors) {
  plan.warm_up_seconds = 5;
  const Report report = run_against({.stall_from = 1s, .stall_until = 3s, .garbled_key = 20}, plan);
  EXPECT_THAT(milliseconds(report, "max"), near(1, 0.11));
  EXPECT_THAT(report.results.seconds, near(10));
  EXPECT_EQ(report.results.stalls, 0);
  EXPECT_EQ(report.results.error_count(), 1);
}

TEST(LoadTruth, HeldMatchesAreTimedToo) {
  const auto delay = [](std::uint64_t key) { return key % 10 == 0 ? 30ms : 2ms; };
  const Report report = run_against({.move = delay}, {.matches = 200, .hold_seconds = 60});
  EXPECT_EQ(report.results.games, 200);
  EXPECT_THAT(milliseconds(report, "p50"), near(2));
  EXPECT_THAT(milliseconds(report, "p99"), near(30));
  EXPECT_LT(report.results.seconds, 1);
}

TEST(LoadTruth, EachKindOfWaitIsTimedApart) {
  const Report report = run_against(
      {.more_for_spectators = 6ms, .connect = 20ms, .open = 13ms, .resume = 60ms, .list = 31ms},
      {.matches = 40,
       .spectators = 1,
       .think_ms = 50,
       .drop_rate = 0.05,
       .mix = {.visitors = 0.5}});
  EXPECT_EQ(failure_of(report), std::nullopt);
  for (const auto& [kind, truth] : {std::pair<std::string, int>{"move", 1},
                                    {"spectator", 7},
                                    {"connect", 20},
                                    {"resume", 20 + 60},
                                    {"list", 31}}) {
    EXPECT_THAT(milliseconds(report, kind + ".p50"), near(truth)) << kind;
    EXPECT_THAT(milliseconds(report, kind + ".p99"), near(truth)) << kind;
  }
  EXPECT_THAT(milliseconds(report, "open.p50"), near(13));
}

// Whether a resignation is an error depends on whose it was, which the refusal cannot tell.
TEST(LoadTruth, AKeyThatComesTooLateIsJudgedByHowTheMatchEnded) {
  const Report report = run_against({.overtaken_key = 20}, {.matches = 4});
  EXPECT_THAT(report.results.errors, ElementsAre(testing::Key("wrong_result")));
}

TEST(LoadTruth, AListThatNeverComesIsAnError) {
  const Report report =
      run_against({.list = 1h}, {.matches = 10, .think_ms = 50, .mix = {.visitors = 0.5}});
  EXPECT_THAT(failure_of(report).value(), HasSubstr("a list never came"));
}

TEST(LoadTruth, MovesAnsweredAfterTheTimeIsUpDoNotRaiseTheRate) {
  const Report report = run_against({.move = [](std::uint64_t) { return 3s; }}, {.matches = 100});
  EXPECT_THAT(report.results.moves_per_second(), near(100 * 3 / 10.0, 0.05))
      << "three each in 10 s";
}

TEST(LoadTruth, ThinkingIsNotLatency) {
  Plan plan{.matches = 1000, .duration_seconds = 8, .think_ms = 3000, .moves_per_second = 100};
  const Report enough = run_against({}, plan, {"p99<2ms"});
  EXPECT_EQ(failure_of(enough), std::nullopt);
  EXPECT_EQ(enough.results.moves, 800);

  plan.matches = 100;
  const Report too_few = run_against({}, plan, {"p99<2ms"});
  EXPECT_LT(milliseconds(too_few, "p50"), 2);
  EXPECT_THAT(failure_of(too_few).value(), HasSubstr("did not reach its --rate"));
}

TEST(LoadTruth, ThinkersMoveSteadilyFromTheStartAndTheReportSaysWhatWasNotSeen) {
  const Report report = run_against({}, {.matches = 6000, .duration_seconds = 4, .think_ms = 3000});
  for (const Sample& sample : report.results.samples)
    EXPECT_THAT(sample.moves_per_second, near(2000, 0.2)) << sample.seconds;
  EXPECT_THAT(to_text(report),
              testing::AllOf(HasSubstr("no game ended, so no result"), HasSubstr("think 3 s")));
}

TEST(LoadTruth, AfterAWarmUpGamesEndSteadilyToo) {
  const Report report = run_against(
      {}, {.matches = 2000, .duration_seconds = 5, .warm_up_seconds = 1, .think_ms = 3000});
  constexpr double kMovesInARandomGame = 7.63;
  EXPECT_THAT(static_cast<double>(report.results.games),
              near(2000 * 5 / 3.0 / kMovesInARandomGame, 0.15));
}

TEST(LoadTruth, AComparisonTellsAChangeFromNoise) {
  const auto run = [](std::uint64_t seed, double slowdown) {
    std::mt19937 random(seed);
    const auto delay = [&](std::uint64_t /*key*/) {
      return from_seconds(slowdown * std::exponential_distribution(200.0)(random));
    };
    return run_against({.move = delay}, {.matches = 50, .moves_per_second = 500});
  };
  const Comparison same{run(1, 1), run(2, 1), {"p50<+10%", "moves_per_second>-5%", "p99<1s"}};
  EXPECT_EQ(failure_of(same), std::nullopt);
  EXPECT_THAT(judge(same)[0].description, HasSubstr("within the runs' noise"));

  Comparison cut_short{same.before, same.after, {"p99<1s"}};
  cut_short.before.results.was_interrupted = true;
  EXPECT_EQ(failure_of(cut_short), "the old run was cut short");

  const Comparison slower{run(1, 1), run(2, 1.5), {"p99<+10%"}};
  EXPECT_THAT(judge(slower)[0].actual.value(), near(50, 0.3));
  EXPECT_THAT(failure_of(slower).value(), testing::Not(HasSubstr("noise")));
}

}  // namespace
}  // namespace ttt::load
