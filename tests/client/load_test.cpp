#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "load/referee.hpp"
#include "load/results.hpp"
#include "load/schedule.hpp"
#include "support/frames.hpp"

namespace ttt::load {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Latency, IsKnownToOnePercentOverTheWholeRange) {
  for (const auto latency : {3us, 999us, 123'456us, 600'000'000us}) {
    Latencies latencies;
    for (int count = 0; count < 99; ++count) latencies.add(latency);
    latencies.add(2h);
    const auto exact = static_cast<double>(latency.count());
    EXPECT_THAT(latencies.quantile_us(0.99),
                testing::AllOf(testing::Ge(exact), testing::Le(1.01 * exact)));
    EXPECT_EQ(latencies.quantile_us(0.991), 7200e6);
  }
  EXPECT_EQ(Latencies().quantile_us(0.5), 0);
}

TEST(Schedules, RampUpToTheRate) {
  Schedule schedule({}, 100, 2);
  std::array<int, 3> in_second{};
  while (schedule.next().time_since_epoch() < 3s) {
    ++in_second.at(schedule.take().time_since_epoch() / 1s);
  }
  EXPECT_THAT(in_second, ElementsAre(25, 75, 100));
}

TEST(Referees, CatchAnyOneWrongByte) {
  Referee referee;
  for (const char key : std::string_view("5z54")) referee.press(key);
  const std::string display = test::classic_display("5z54");
  EXPECT_FALSE(referee.check_display(0, display));
  EXPECT_TRUE(referee.check_display(display.size(), "!"));
  for (std::size_t at = 0; at < display.size(); ++at) {
    std::string corrupted = display;
    corrupted[at] ^= 1;
    ASSERT_THAT(referee.check_display(0, corrupted).value().message,
                HasSubstr("at byte " + std::to_string(at) + ","));
  }
}

TEST(Referees, CatchAWrongTurnOrResult) {
  Referee referee;
  v1::State state;
  state.set_turn(v1::SEAT_O);
  EXPECT_EQ(referee.check_state(referee.display_size(), state).value().cause, "wrong_turn");
  for (const char key : std::string_view("54317")) referee.press(key);
  EXPECT_EQ(referee.check_state(referee.display_size(), state).value().cause, "wrong_result");
  state.mutable_outcome()->set_reason(v1::REASON_PLAYED);
  state.mutable_outcome()->set_result(v1::RESULT_O);
  EXPECT_EQ(referee.check_state(referee.display_size(), state).value().cause, "wrong_result");
  state.mutable_outcome()->set_result(v1::RESULT_X);
  EXPECT_FALSE(referee.check_state(referee.display_size(), state));
}

TEST(Reports, OwnUpToBeingTheBottleneckAndKeepTextText) {
  Results results{.own_cpu = 0.95};
  results.add_error("refused", "<script>\x1B");
  EXPECT_THAT(warnings_for(results), ElementsAre(HasSubstr("itself the bottleneck")));
  EXPECT_THAT(to_html({}, results),
              testing::AllOf(HasSubstr("&#60;script&#62;?"), Not(HasSubstr("nan"))));
}

}  // namespace
}  // namespace ttt::load
