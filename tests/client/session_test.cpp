#include "ttt/client/session.hpp"

#include <set>

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include "support/frames.hpp"
#include "ttt/client/backoff.hpp"

namespace ttt::client {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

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

TEST_F(Sessions, ResendAKeyOnlyIfItWasNotApplied) {
  hear_opened_on_turn(1, "");
  session.press(1, '5');
  for (const int next_key : {1, 2}) {
    reconnect();
    sent();
    hear_opened_on_turn(next_key, "");
    EXPECT_EQ(sent().size(), next_key == 1 ? 1 : 0);
    EXPECT_EQ(session.can_press(1), next_key == 2);
  }
}

TEST_F(Sessions, RetryAKeyRefusedForAPassingReason) {
  hear_opened_on_turn(1, "");
  session.press(1, '5');
  sent();
  hear("channel: 1 error { scope: SCOPE_REQUEST retry: true key_number: 1 }");
  EXPECT_THAT(sent(), IsEmpty());
  session.tick(now = session.next_tick());
  EXPECT_THAT(sent(), ElementsAre("channel: 1 key { number: 1 key: 53 } request: 2"));
  hear("channel: 1 error { scope: SCOPE_REQUEST key_number: 1 }");
  EXPECT_TRUE(session.can_press(1));
}

TEST_F(Sessions, DropOnlyTheRequestThatAnErrorNames) {
  hear_opened_on_turn(1, "");
  session.offer_rematch(1);
  session.list_steps(1, 0);
  session.press(1, '5');
  hear("channel: 1 request: 3 error { scope: SCOPE_REQUEST }");
  hear("channel: 1 request: 99 error { scope: SCOPE_REQUEST key_number: 1 }");
  reconnect();
  sent();
  hear_opened_on_turn(1, "");
  EXPECT_THAT(sent(), ElementsAre("channel: 1 key { number: 1 key: 53 } request: 4",
                                  "channel: 1 rematch { } request: 2"));
}

TEST_F(Sessions, KeepAKeyThatCrossedTheMovingOfItsMatch) {
  hear_opened_on_turn(1, "");
  session.press(1, '5');
  hear("channel: 1 error { code: ERROR_CODE_MATCH_MOVING scope: SCOPE_CHANNEL retry: true }");
  hear("channel: 1 error { code: ERROR_CODE_UNKNOWN_CHANNEL scope: SCOPE_REQUEST key_number: 1 }");
  sent();
  hear_opened_on_turn(1, "");
  EXPECT_THAT(sent(), ElementsAre("channel: 1 key { number: 1 key: 53 } request: 2"));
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
