#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "load/condition.hpp"
#include "load/model_referee.hpp"
#include "load/plain_referee.hpp"
#include "load/schedule.hpp"
#include "load/search.hpp"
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

TEST(ModelReferees, CatchAnyOneWrongByte) {
  ModelReferee referee;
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

TEST(ModelReferees, CatchAWrongTurnOrResult) {
  ModelReferee referee;
  v1::State state;
  state.set_turn(v1::SEAT_O);
  EXPECT_EQ(referee.check_state(test::classic_display("").size(), state).value().cause,
            "wrong_turn");
  const std::size_t at_end = test::classic_display("54317").size();
  for (const char key : std::string_view("54317")) referee.press(key);
  EXPECT_EQ(referee.check_state(at_end, state).value().cause, "wrong_result");
  state.mutable_outcome()->set_reason(v1::REASON_PLAYED);
  state.mutable_outcome()->set_result(v1::RESULT_O);
  EXPECT_EQ(referee.check_state(at_end, state).value().cause, "wrong_result");
  state.mutable_outcome()->set_result(v1::RESULT_X);
  EXPECT_FALSE(referee.check_state(at_end, state));
}

TEST(PlainReferees, CatchViewersWhoDisagree) {
  PlainReferee referee("1", std::nullopt);
  v1::State state;
  state.set_turn(v1::SEAT_X);
  EXPECT_FALSE(referee.check_display(0, "ab"));
  EXPECT_FALSE(referee.check_display(0, "abc"));
  EXPECT_EQ(referee.check_display(1, "x").value().cause, "wrong_byte");
  EXPECT_FALSE(referee.check_state(3, state));
  EXPECT_EQ(referee.check_state(2, state).value().cause, "wrong_byte");
  state.set_turn(v1::SEAT_O);
  EXPECT_EQ(referee.check_state(3, state).value().cause, "wrong_turn");
  state.mutable_outcome()->set_reason(v1::REASON_FAULT);
  EXPECT_EQ(referee.check_state(3, state).value().cause, "wrong_result");
}

TEST(Schedules, OfSeveralThreadsTakeTurns) {
  EXPECT_EQ(Schedule({}, 1, 0, 0.25).next().time_since_epoch(), 250ms);
  EXPECT_EQ(Schedule({}, 1, 0, 0.75).next().time_since_epoch(), 750ms);
}

TEST(MergedResults, CoverTheWholeTimeOfBoth) {
  Results all{.moves = 10, .seconds = 1, .started_at = 100, .samples = {{1, 10}}};
  all.add({.moves = 40, .seconds = 2, .started_at = 100, .samples = {{1, 20}, {2, 20}}});
  EXPECT_EQ(all.moves_per_second(), 25);
  EXPECT_THAT(all.samples, ElementsAre(testing::Field(&Sample::moves_per_second, 30),
                                       testing::Field(&Sample::moves_per_second, 20)));
}

TEST(Conditions, AreReadAsPeopleWriteThem) {
  for (const char* text :
       {"p99<5ms", " P99 < 5 ms", "p99<5000us", "p99<0.005s", "p99<5000\u00B5s"}) {
    EXPECT_TRUE(Condition(text).holds_for(4999)) << text;
    EXPECT_FALSE(Condition(text).holds_for(5000)) << text;
  }
  EXPECT_TRUE(Condition("moves_per_second>=1e4").holds_for(10'000));
  EXPECT_FALSE(Condition("errors=0").holds_for(1));
  EXPECT_EQ(Condition("Spectator.P95 < 50ms").bound, 50'000);
  EXPECT_EQ(Condition("moves_per_second > -5 %").bound, -5);
  for (const char* text : {"p99", "p99<", "p99<5", "p98<5ms", "moves>5ms", "moves=>5", "<5",
                           "moves>nan", "p99<10%", "p99<+%", "p99<+-1%", "lobby.p99<5ms"}) {
    EXPECT_THROW(Condition{text}, std::invalid_argument) << text;
  }
}

// A server that takes 10,000 moves a second, but is slow above `quick_up_to`; in a long run, above
// less.
Report search(double quick_up_to, double own_cpu) {
  return find_rate({}, {[&](const Plan& plan) {
                     const double rate = plan.moves_per_second.value_or(10'000);
                     Report report{.plan = plan,
                                   .results = {.moves = static_cast<std::uint64_t>(rate),
                                               .seconds = 1,
                                               .own_cpu = own_cpu},
                                   .conditions = {"p99<5ms", "moves_per_second>=5500"}};
                     report.results.latencies[Timing::kMove].add(
                         rate > quick_up_to * (plan.duration_seconds > 10 ? 0.9 : 1) ? 9ms : 1ms);
                     return report;
                   }});
}

TEST(Searches, ConfirmTheirRateWithALongerRun) {
  const Report found = search(7000, 0.5);
  EXPECT_THAT(found.search->answer.value(), testing::AllOf(testing::Gt(5500), testing::Le(6300)));
  EXPECT_EQ(found.plan.duration_seconds, 30);
  EXPECT_FALSE(failure_of(found));
  EXPECT_THAT(found.results.limits_hit, testing::IsEmpty());

  EXPECT_THAT(failure_of(search(3000, 0.5)).value(), HasSubstr("moves_per_second>=5500"));
  EXPECT_THAT(search(1e6, 0.5).results.limits_hit,
              ElementsAre(HasSubstr("every rate that was tried held")));
  EXPECT_FALSE(search(0, 0.5).search->answer);
  EXPECT_THAT(warnings_for(search(7000, 0.95)), testing::Contains(HasSubstr("gave out before")));
}

// `trouble` spoils a run that has more matches than the server can hold.
Report search_matches(std::uint32_t capacity, const std::function<void(Results&)>& trouble) {
  int runs = 0;
  return find_matches({.matches = 100'000}, {[&](const Plan& plan) {
                        Report report{.plan = plan,
                                      .results = {.moves = 1, .seconds = 1},
                                      .conditions = {"p99<5ms"}};
                        const bool is_unlucky = ++runs == 2;
                        report.results.latencies[Timing::kMove].add(is_unlucky ? 9ms : 1ms);
                        if (plan.matches > capacity) trouble(report.results);
                        return report;
                      }});
}

TEST(Searches, FindTheMostMatchesAndSayWhatGaveOut) {
  const auto slow = [](Results& results) { results.latencies[Timing::kMove].add(9ms); };
  const std::vector<std::pair<std::string, std::function<void(Results&)>>> troubles{
      {"requirement", slow},
      {"generator",
       [&](Results& results) {
         slow(results);
         results.own_cpu = 1;
       }},
      {"errors", [](Results& results) { results.add_error("no_answer", ""); }},
      {"errors", [](Results& /*results*/) { throw std::runtime_error("the server has gone"); }},
      {"ports", [](Results& results) { results.add_obstacle({"ports", "none left"}); }}};
  for (const auto& [kind, trouble] : troubles) {
    const Report found = search_matches(12'345, trouble);
    EXPECT_THAT(found.search->answer.value(),
                testing::AllOf(testing::Gt(11'800), testing::Le(12'345)));
    EXPECT_EQ(found.search->gave_out.value().kind, kind);
    EXPECT_EQ(found.plan.duration_seconds, 30);
    EXPECT_FALSE(failure_of(found));
  }
  EXPECT_EQ(search_matches(7, slow).search->answer, 7);
  EXPECT_TRUE(failure_of(search_matches(0, slow)));
  EXPECT_EQ(search_matches(100'000, slow).search->gave_out.value().kind, "ceiling");

  const Report wrong =
      search_matches(5'000, [](Results& results) { results.add_error("wrong_byte", ""); });
  EXPECT_FALSE(wrong.search->answer);
  EXPECT_THAT(failure_of(wrong).value(), HasSubstr("wrong_byte"));
  EXPECT_TRUE(failure_of(search_matches(5'000, [](Results& results) {
    results.add_error("wrong_byte", "");
    results.add_error("no_answer", "");
  }))) << "overload excuses no wrong byte";
  EXPECT_FALSE(search_matches(5'000, [](Results& results) {
                 results.was_interrupted = true;
               }).search->gave_out);
}

TEST(Plans, DivideTheirPeopleExactlyAmongThreads) {
  const Plan plan{.threads = 3,
                  .matches = 1000,
                  .mix = {.computer = 0.25, .visitors = 0.1, .audience = 0.5, .entrants = 7}};
  std::size_t people = 0;
  std::vector<std::size_t> crowds;
  for (std::uint32_t thread = 0; thread < plan.threads; ++thread) {
    const Plan share = plan.share_of(thread);
    people += share.people();
    for (std::size_t match = share.first_match; match < share.first_match + share.matches;
         ++match) {
      if (share.spectators_of(match) > 0) crowds.push_back(share.spectators_of(match));
    }
  }
  EXPECT_EQ(people, 1750 + 100 + 500 + 7);
  EXPECT_EQ(people, plan.people());
  EXPECT_THAT(crowds, ElementsAre(171, 86, 56, 43, 34, 29, 24, 21, 19, 17));
}

TEST(Reports, OwnUpToBeingTheBottleneckAndKeepTextText) {
  Results results{.own_cpu = 0.95};
  results.add_error("refused", "<script>\x1B");
  EXPECT_THAT(warnings_for({.results = results}), ElementsAre(HasSubstr("itself the bottleneck")));
  EXPECT_THAT(to_html({.results = results}),
              testing::AllOf(HasSubstr("&#60;script&#62;?"), Not(HasSubstr("nan"))));
}

}  // namespace
}  // namespace ttt::load
