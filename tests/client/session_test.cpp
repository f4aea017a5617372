#include "ttt/client/session.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include "lc2/files.hpp"
#include "support/frames.hpp"
#include "ttt/client/backoff.hpp"
#include "ttt/json.hpp"

namespace ttt::client {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Sessions : public testing::Test, public Observer {
 protected:
  Sessions() {
    v1::ClientFrame request;
    request.mutable_host()->set_token("T");
    session.open(request);
    reconnect();
  }

  void reconnect() {
    session.disconnected();
    session.connected(now);
    hear("welcome { heartbeat_ms: 1000 deadline_ms: 3000 }");
  }

  std::optional<Hangup> hear(const std::string& text) {
    v1::ServerFrame frame;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &frame));
    std::string bytes;
    append_frame(bytes, frame);
    return session.received(bytes, now);
  }

  void hear_opened_on_turn(int next_key, const std::string& update) {
    hear("channel: 1 opened { match: 'M' seat: SEAT_X }");
    hear("channel: 1 update { " + update +
         " state { turn: SEAT_X players { seat: SEAT_X next_key: " + std::to_string(next_key) +
         " } } }");
  }

  std::vector<std::string> sent() {
    FrameReader reader(kMaxClientFrameBytes);
    reader.feed(session.take_output(now));
    std::vector<std::string> frames;
    for (v1::ClientFrame frame; const auto bytes = reader.next();) {
      EXPECT_TRUE(parse_frame(*bytes, frame));
      frames.push_back(test::text_of(frame));
    }
    return frames;
  }

  void on_update(ChannelId /*channel*/, std::string_view bytes,
                 const v1::State* /*state*/) override {
    display += bytes;
  }

  Session session{*this, [] {}};
  Clock::time_point now;
  std::string display;
};

TEST_F(Sessions, AskAgainUntilAnsweredAndThenResumeFromTheOffset) {
  reconnect();
  EXPECT_THAT(sent(), ElementsAre("hello { version: 1 attempt: 2 }",
                                  R"(channel: 1 host { token: "T" } request: 1)"));
  hear_opened_on_turn(1, "display: 'abc'");
  reconnect();
  EXPECT_THAT(sent(),
              ElementsAre("hello { version: 1 resuming: true attempt: 3 }",
                          R"(channel: 1 resume { token: "T" match: "M" offset: 3 } request: 1)"));
}

TEST_F(Sessions, SendNoRequestBeforeTheWelcome) {
  hear_opened_on_turn(1, "");
  session.disconnected();
  session.connected(now);
  EXPECT_THAT(sent(), ElementsAre(HasSubstr("hello")));
}

// tests/browser/channel.test.mjs holds the page to the same transcripts, and describes their steps.
class Transcripts : public Sessions, public testing::WithParamInterface<nlohmann::json> {
 protected:
  void take(const nlohmann::json& step) {
    if (step.contains("hear")) hear_json(step["hear"], step.value("answering", ""));
    if (step.contains("press")) session.press(1, step["press"].get<std::string>().front());
    if (step.contains("ask")) ask(step["ask"]);
    if (step.contains("reconnect")) reconnect();
    if (step.contains("wait")) session.tick(now += std::chrono::milliseconds(step["wait"]));
    std::vector<std::string> kinds;
    for (const std::string& text : sent()) {
      v1::ClientFrame frame;
      google::protobuf::TextFormat::ParseFromString(text, &frame);
      if (frame.channel() == 0) continue;
      kinds.emplace_back(
          v1::ClientFrame::descriptor()->FindFieldByNumber(frame.body_case())->name());
      numbers[kinds.back()] = frame.request();
    }
    EXPECT_EQ(nlohmann::json(kinds), step.value("sends", nlohmann::json::array())) << step;
    EXPECT_EQ(display, step.value("display", display)) << step;
  }

  void hear_json(const nlohmann::json& json, const std::string& answering) {
    v1::ServerFrame frame;
    ASSERT_TRUE(parse_json(json.dump(), frame)) << json;
    frame.set_channel(1);
    if (!answering.empty()) frame.set_request(numbers.at(answering));
    hear(test::text_of(frame));
  }

  void ask(const std::string& kind) {
    if (kind == "resign") session.resign(1);
    if (kind == "rematch") session.offer_rematch(1);
    if (kind == "list_steps") session.list_steps(1, 0);
  }

  std::map<std::string, std::uint32_t> numbers;  // Of the last request of each kind.
};

const nlohmann::json& transcripts() {
  static const auto all =
      nlohmann::json::parse(lc2::read_file(TTT_SOURCE_DIR "/tests/data/session_cases.json"));
  return all;
}

INSTANTIATE_TEST_SUITE_P(
    Shared, Transcripts,
    testing::ValuesIn(transcripts()["cases"].get<std::vector<nlohmann::json>>()),
    [](const auto& each) { return each.param["name"].template get<std::string>(); });

TEST_P(Transcripts, AreFollowed) {
  for (const nlohmann::json& step : transcripts()["start"]) take(step);
  for (const nlohmann::json& step : GetParam()["steps"]) take(step);
}

TEST_F(Sessions, NumberAKeyAndRepeatItUnchanged) {
  hear_opened_on_turn(3, "");
  sent();
  session.press(1, '5');
  reconnect();
  sent();
  hear_opened_on_turn(3, "");
  EXPECT_THAT(sent(), ElementsAre("channel: 1 key { number: 3 key: 53 } request: 2"));
  EXPECT_FALSE(session.can_press(1));
}

TEST_F(Sessions, StartAfreshIfPairedIntoAMatchThatOpensDifferently) {
  v1::ClientFrame request;
  request.mutable_play()->set_token("U");
  session.open(request);
  for (const char* opening : {"seed 1", "seed 1", "seed 22"}) {
    hear("channel: 2 update { display: '" + std::string(opening) +
         "' state { phase: PHASE_WAITING } }");
  }
  EXPECT_EQ(display, "seed 1\fseed 22");
}

TEST_F(Sessions, StayWithTheirMatchIfARepeatedWatchFindsAnother) {
  v1::ClientFrame request;
  request.mutable_watch();
  session.open(request);
  sent();
  for (const std::string match : {"A", "B"}) {
    hear("channel: 2 opened { match: '" + match + "' }");
    hear("channel: 2 update { display: '" + std::string(match == "A" ? 2 : 3, match[0]) + "' }");
  }
  EXPECT_EQ(display, "AA");
  EXPECT_THAT(sent(), ElementsAre(R"(channel: 2 watch { match: "A" offset: 2 } request: 2)"));
}

TEST_F(Sessions, NeverRepeatOrSkipAByte) {
  hear_opened_on_turn(1, "display: 'abc'");
  hear_opened_on_turn(1, "display: 'abcde'");
  EXPECT_THAT(hear("channel: 1 update { offset: 6 display: 'g' }").value().reason,
              HasSubstr("skipped"));
  EXPECT_EQ(display, "abcde");
}

TEST_F(Sessions, PingAndNoticeADeadLinkWithinTheDeadline) {
  sent();
  EXPECT_FALSE(session.tick(now += 1s));
  EXPECT_THAT(sent(), ElementsAre("ping { }"));
  EXPECT_FALSE(session.tick(now += 1999ms));
  EXPECT_FALSE(session.tick(now += 1ms).value().is_final);
}

TEST_F(Sessions, GiveUpOnAnotherProtocol) {
  EXPECT_TRUE(session.received("HTTP/1.1 400 Bad Request", now).value().is_final);
}

TEST(Backoffs, StayUnderTwoSecondsForAMinuteAndDifferBetweenClients) {
  std::set<std::chrono::milliseconds> totals;
  for (std::uint32_t seed = 1; seed <= 20; ++seed) {
    Backoff backoff(seed);
    std::chrono::milliseconds outage{};
    int tries = 0;
    for (; outage < 1min; ++tries) {
      const auto delay = backoff.next(outage);
      EXPECT_LT(delay, 2s);
      outage += delay;
    }
    EXPECT_LT(tries, 70);
    totals.insert(outage);
  }
  EXPECT_GT(totals.size(), 15);
}

}  // namespace
}  // namespace ttt::client
