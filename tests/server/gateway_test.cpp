#include "server/rig.hpp"

namespace ttt::server {
namespace {

using namespace std::string_literals;
using Gateways = Rig;

constexpr Peer kStranger{.network = 7};

TEST_F(Gateways, BadInputClosesThatConnectionAloneWithAReason) {
  auto [ann, bob] = start_match();
  const std::string hello = test::frame(test::kHello);
  for (const auto& [bytes, code] :
       {std::pair{"GET / HTTP/1.1\r\n"s, v1::ERROR_CODE_FRAME_TOO_LARGE},
        {hello + "\0\0\x04\x01"s, v1::ERROR_CODE_FRAME_TOO_LARGE},
        {hello + "\0\0\0\x02\xFF\xFF"s, v1::ERROR_CODE_MALFORMED_FRAME},
        {test::frame("hello { version: 2 }"), v1::ERROR_CODE_UNSUPPORTED_VERSION},
        {test::frame("list {}"), v1::ERROR_CODE_BAD_REQUEST}}) {
    Client& client = connect_silently();
    client.socket->receive(bytes);
    settle();
    EXPECT_THAT(client.take_errors(), ElementsAre(code));
    EXPECT_EQ(client.last_error.scope(), v1::SCOPE_CONNECTION);
    EXPECT_TRUE(client.is_closed());
  }
  play(ann, bob, "54317");
  EXPECT_EQ(bob.result(), "X (played)");
}

TEST_F(Gateways, TakesFramesAByteAtATimeUpToTheLargest) {
  Client& client = connect_silently();
  const std::string largest = test::frame(fmt::format("list {{ page_token: '{:0>1018}' }}", 1));
  ASSERT_EQ(largest.size(), 4 + kMaxClientFrameBytes);
  for (const char byte : test::frame(test::kHello) + largest) client.socket->receive({&byte, 1});
  settle();
  ASSERT_EQ(client.frames.size(), 2);
  EXPECT_EQ(client.frames[0].welcome().heartbeat_ms(), 10'000);
  EXPECT_TRUE(client.frames[1].has_match_list());
}

TEST_F(Gateways, AMistakenRequestIsRefusedAndTheConnectionStays) {
  Client& client = connect();
  client.send("channel: 9")
      .send("host { " + as("ann") + " }")
      .ask("host { token: 'short' }")
      .send("list { page_token: 'x' }");
  client.ask("host { " + as("ann") + " clock { initial_ms: 86400001 } }");
  EXPECT_THAT(client.take_errors(),
              testing::AllOf(testing::SizeIs(5), testing::Each(v1::ERROR_CODE_BAD_REQUEST)));
  EXPECT_FALSE(client.is_closed());
}

TEST_F(Gateways, ASilentHandshakeOrADeadLinkIsNoticedInTime) {
  auto [ann, bob] = start_match();
  Client& silent = connect_silently();
  silent.sends_pings = ann.sends_pings = false;
  pass(limits.handshake_time);
  EXPECT_THAT(silent.take_errors(), ElementsAre(v1::ERROR_CODE_TIMED_OUT));
  EXPECT_FALSE(ann.is_closed());
  pass(limits.heartbeat_deadline() - limits.handshake_time);
  EXPECT_TRUE(bob.player(v1::SEAT_X).away());
  EXPECT_EQ(silent.socket->endpoint().phase(), Endpoint::Phase::kDead);
  EXPECT_FALSE(bob.is_closed());
}

TEST_F(Gateways, OneConnectionCarriesBothSeatsAndASpectator) {
  Client& client = host("ann");
  client.send(fmt::format("channel: 2 join {{ {} invite: '{}' }}", as("bob"),
                          client.view().opened.invite()));
  client.send(fmt::format("channel: 4000000000 watch {{ match: '{}' }}", client.match()));
  client.press('5');
  client.send("channel: 2 leave {}");
  EXPECT_EQ(client.view(2).display, classic_display("5"));
  EXPECT_EQ(client.view(4'000'000'000).display, classic_display("5"));
  EXPECT_TRUE(client.player(v1::SEAT_O).away());
}

TEST_F(Gateways, AViewerThatStopsReadingCostsBoundedMemoryAndCatchesUp) {
  limits.queued_bytes = 2048;
  auto [ann, bob] = start_match();
  Client& slow = watch(ann.match());
  slow.is_reading = false;
  const std::string keys = std::string(900, 'z') + "54317";
  play(ann, bob, keys);
  EXPECT_EQ(bob.result(), "X (played)");
  EXPECT_LT(slow.socket->endpoint().output().size(), 2048 + 200);
  EXPECT_TRUE(slow.socket->endpoint().is_full());

  slow.is_reading = true;
  EXPECT_EQ(watch(ann.match()).view().display, classic_display(keys)) << "history comes in pieces";
  EXPECT_EQ(slow.view().display, classic_display(keys));
  EXPECT_EQ(slow.result(), "X (played)");
}

TEST_F(Gateways, AFloodOfRequestsIsBoundedThenDroppedUnlessItKeepsReading) {
  for (int count = 0; count < 100; ++count) host(std::to_string(count));
  std::string flood;
  for (int count = 0; count < 2000; ++count) flood += test::frame("list {}");
  Client& deaf = connect();
  Client& slow = connect();
  for (Client* each : {&deaf, &slow}) {
    each->is_reading = false;
    each->socket->receive(flood);
  }
  settle();
  EXPECT_LT(deaf.socket->endpoint().output().size(), limits.queued_bytes + 10'000);
  for (int second = 0; second < 40; ++second) {
    slow.receive(slow.socket->take_output(100));
    pass(1s);
  }
  EXPECT_TRUE(deaf.is_closed());
  EXPECT_FALSE(slow.is_closed());
}

TEST_F(Gateways, NamesAreLimitedInCharactersAndStayText) {
  std::string longest;
  for (int count = 0; count < 32; ++count) longest += "\u00E9";
  const auto named = [&](const std::string& name) -> Client& {
    return connect().ask(fmt::format("host {{ token: '{:016}' name: '{}' }}", name.size(), name));
  };
  EXPECT_EQ(named(longest).player(v1::SEAT_X).name(), longest);
  EXPECT_THAT(named(longest + "e").take_errors(), ElementsAre(v1::ERROR_CODE_NAME_TOO_LONG));
  EXPECT_EQ(named("\\033[2J\\n").player(v1::SEAT_X).name(), "?[2J?");
}

class AtALimit : public Rig {
 protected:
  void expect_refused(Client& client, v1::ErrorCode code) {
    EXPECT_THAT(client.take_errors(), ElementsAre(code));
    EXPECT_EQ(server.counters().refusals[code], 1);
  }
};

TEST_F(AtALimit, OfMatchesThoseBegunGoOnAndThenMakeRoom) {
  limits.matches = 1;
  Client& ann = host("ann");
  expect_refused(host("cy"), v1::ERROR_CODE_TOO_MANY_MATCHES);
  play(ann, join(ann, "bob"), "54317");
  EXPECT_THAT(host("cy").take_errors(), IsEmpty());
}

TEST_F(AtALimit, OfMatchesForAnAddressOthersAreUnaffected) {
  limits.matches_per_address = 1;
  connect(kStranger).ask("host { " + as("a") + " }").hang_up();
  expect_refused(connect(kStranger).ask("host { " + as("b") + " }"),
                 v1::ERROR_CODE_TOO_MANY_MATCHES_FROM_ADDRESS);
  EXPECT_THAT(connect({.network = 8}).ask("host { " + as("c") + " }").take_errors(), IsEmpty());
}

TEST_F(AtALimit, OfMatchesForAnAddressARematchCountsToo) {
  limits.matches_per_address = 1;
  Client& ann = connect(kStranger).ask("host { " + as("ann") + " }");
  Client& bob = join(ann, "bob").ask("resign {}").ask("rematch {}");
  connect(kStranger).ask("host { " + as("cy") + " }");
  EXPECT_THAT(ann.ask("rematch {}").take_errors(),
              ElementsAre(v1::ERROR_CODE_TOO_MANY_MATCHES_FROM_ADDRESS));
  EXPECT_THAT(bob.view().state.rematch(), IsEmpty());
}

TEST_F(AtALimit, OfSpectatorsPlayersStillResume) {
  limits.spectators = 1;
  auto [ann, bob] = start_match();
  EXPECT_THAT(watch(ann.match()).take_errors(), IsEmpty());
  expect_refused(watch(ann.match()), v1::ERROR_CODE_TOO_MANY_SPECTATORS);
  EXPECT_THAT(resume("ann", ann.match()).ask("resign {}").take_errors(), IsEmpty());
  EXPECT_THAT(watch(ann.match()).take_errors(), IsEmpty()) << "a replay is not limited";
}

TEST_F(AtALimit, OfChannelsOrFramesOnlyStrangersAreHeld) {
  limits.channels = 1;
  limits.frames_per_second = 3;
  Client& stranger = connect(kStranger).ask("watch {}").send("channel: 2 watch {}");
  expect_refused(stranger, v1::ERROR_CODE_TOO_MANY_CHANNELS);
  stranger.sends_pings = false;
  pass(1s);
  EXPECT_FALSE(stranger.send("ping {}").send("ping {}").send("ping {}").is_closed());
  expect_refused(stranger.send("ping {}"), v1::ERROR_CODE_TOO_MANY_FRAMES);
  EXPECT_THAT(connect().ask("watch {}").send("channel: 2 watch {}").send("ping {}").take_errors(),
              IsEmpty());
}

TEST_F(AtALimit, OfWrongInvitesEvenTheRightOneWaitsAMinute) {
  limits.wrong_invites_per_minute = 2;
  const std::string invite = host("ann").view().opened.invite();
  const auto guess = [&](const std::string& code) -> Client& {
    return connect(kStranger).ask(fmt::format("join {{ {} invite: '{}' }}", as("eve"), code));
  };
  guess("AAAAAA");
  EXPECT_THAT(guess("BBBBBB").take_errors(), ElementsAre(v1::ERROR_CODE_UNKNOWN_INVITE));
  expect_refused(guess(invite), v1::ERROR_CODE_TOO_MANY_GUESSES);
  pass(1min);
  EXPECT_THAT(guess(invite).take_errors(), IsEmpty());
}

TEST_F(AtALimit, OfConnectionsOnlyAPlayerComingBackGetsIn) {
  constexpr v1::ErrorCode kFull = v1::ERROR_CODE_TOO_MANY_CONNECTIONS;
  auto [ann, bob] = start_match();
  const auto claiming = [&]() -> Client& {
    return connect_silently({}, kFull).send("hello { version: 1 resuming: true }");
  };
  expect_refused(connect_silently({}, kFull).send(test::kHello), kFull);
  EXPECT_TRUE(claiming().ask("watch {}").is_closed());
  Client& idler = claiming();
  Client& again = claiming().ask("resume { token: 'ann~~~~~~~~~~~~~' }");
  pass(limits.handshake_time);
  EXPECT_TRUE(idler.is_closed());
  again.press('5');
  EXPECT_EQ(bob.view().display, classic_display("5"));
}

}  // namespace
}  // namespace ttt::server
