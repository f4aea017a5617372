// What one address may cost the others, in work and in memory.
#include "server/rig.hpp"

namespace ttt::server {
namespace {

constexpr Peer kSchool{.network = 1};
constexpr Peer kHome{.network = 2};

class Fairness : public Rig {
 protected:
  static std::ptrdiff_t count(const Client& client, v1::ServerFrame::BodyCase kind) {
    return std::ranges::count(client.frames, kind, &v1::ServerFrame::body_case);
  }

  Client& sit(const std::string& name, const std::string& game = "solo", Peer peer = kSchool) {
    return connect(peer).ask(fmt::format("host {{ {} game: '{}' }}", as(name), game));
  }

  // Each key prints 16 KiB.
  void add_loud_game() {
    add_game("loud", R"(NEXT GETC
                             LD  R1, MANY
                        MORE STI R0, SCREEN
                             ADD R1, R1, #-1
                             BRp MORE
                             BR  NEXT
                        MANY   .FILL #16384
                        SCREEN .FILL xF3FF)",
             "seats { name: 'X' }");
  }
};

TEST_F(Fairness, EveryKindOfRequestIsCharged) {
  Client& ann = sit("ann");
  const auto* kinds = v1::ClientFrame::descriptor()->FindOneofByName("body");
  for (int at = 0; at < kinds->field_count(); ++at) {
    const std::uint64_t before = server.counters().nanoseconds_charged;
    ann.send(fmt::format("channel: 2 {} {{ {} }}", kinds->field(at)->name(),
                         at == 0 ? "version: 1" : ""));
    EXPECT_GT(server.counters().nanoseconds_charged, before) << kinds->field(at)->name();
  }
}

TEST_F(Fairness, AFloodWaitsForItsBudgetAndOthersDoNot) {
  limits.work_per_address = 10ms;
  limits.heartbeat = 100ms;
  Client& flood = connect(kSchool);
  flood.sends_pings = false;
  for (int asked = 0; asked < 400; ++asked) flood.post("list {}");
  settle();
  EXPECT_LT(count(flood, v1::ServerFrame::kMatchList), 100);
  EXPECT_EQ(server.counters().addresses_slowed, 1);
  sit("bob", "solo", kHome).press('5');
  EXPECT_EQ(server.counters().moves, 1);

  for (int round = 0; round < 100 && count(flood, v1::ServerFrame::kMatchList) < 400; ++round)
    pass(100ms);
  EXPECT_EQ(count(flood, v1::ServerFrame::kMatchList), 400) << "it is slowed, and loses nothing";
  EXPECT_GT(count(flood, v1::ServerFrame::kPong), 0)
      << "so that it does not take the link for dead";
  EXPECT_THAT(flood.take_errors(), IsEmpty());
}

TEST_F(Fairness, EvenWithinItsBudgetAnAddressDoesLittleInOneTurn) {
  Client& flood = connect(kSchool);
  for (int asked = 0; asked < 100; ++asked)
    flood.post(fmt::format("channel: {} host {{ {} }}", 1 + asked, as(std::to_string(asked))));
  EXPECT_LT(server.counters().channels, 10);
  settle();
  EXPECT_EQ(server.counters().live_matches, 100);
}

TEST_F(Fairness, OnlyAFewQuestionsOfAnAddressAreUnanswered) {
  server.settings.shard_count = 1;
  server.disk = Disk::kStalls;
  std::vector<Client*> askers(20);
  for (Client*& each : askers) each = &connect(kSchool).send("list { finished: true }");
  EXPECT_EQ(std::ranges::count_if(
                askers, [](Client* each) { return each->socket->endpoint().is_waiting(); }),
            12);
  askers.front()->hang_up();
  server.disk = Disk::kWorks;
  settle();
  for (Client* each : std::span(askers).subspan(1))
    EXPECT_EQ(count(*each, v1::ServerFrame::kMatchList), 1);
}

TEST_F(Fairness, InstructionsAreChargedEvenAfterTheAskerHangsUpAndAddressesTakeTurns) {
  server.settings.shard_count = 1;
  limits.budgets.step_instructions = 1'000'000;
  add_game("spin", "GETC\nSPIN BR SPIN", "seats { name: 'X' }");
  for (int number = 0; number < 10; ++number) {
    Client& each = sit(std::to_string(number), "spin");
    each.press('1');
    each.hang_up();
  }
  Client& bob = sit("bob", "spin", kHome);
  bob.press('1');
  for (int slice = 0; slice < 40; ++slice) server.shard(0).scheduler().run_one_slice();
  settle();
  EXPECT_EQ(bob.result(), "none (fault)") << "it had half of the slices, not one in eleven";
  finish_slices();
  EXPECT_GT(Cost(server.counters().nanoseconds_charged),
            price::of(11'000'000, price::kInstruction));
}

TEST_F(Fairness, AnIdleMatchLeavesMemoryComesBackAndStillEndsOnTime) {
  add_loud_game();
  limits.waiting_time = 10min;
  Client& ann = sit("ann", "loud");
  play(ann, ann, "abc");
  ann.hang_up();
  EXPECT_GT(server.counters().match_bytes, 3 << 14);
  pass(5min);
  EXPECT_EQ(server.counters().match_bytes, 0);

  Client& viewer = watch(ann.match());
  finish_slices();
  EXPECT_EQ(viewer.view().display, ann.view().display);
  viewer.hang_up();
  pass(5min);
  finish_slices();
  EXPECT_EQ(server.counters().live_matches + server.counters().match_bytes, 0);
  EXPECT_EQ(server.store.records().front()->final_key_count, 3);
}

TEST_F(Fairness, AnAddressHoldsOnlySoMuchMemoryAndOrdinaryMatchesGoOn) {
  add_loud_game();
  server.settings.shard_count = 1;
  limits.mib_per_address = 1;
  Client& first = sit("first", "loud");
  for (int keys = 0; keys < 70; ++keys) first.press('a');
  Client& second = sit("second", "loud");
  play(second, second, "aa");
  EXPECT_THAT(second.take_errors(), ElementsAre(v1::ERROR_CODE_OVER_BUDGET));
  EXPECT_THAT(second.last_error.message(), HasSubstr("--max-mib-per-address"));
  Client& ordinary = sit("third");
  ordinary.press('5');
  Client& elsewhere = sit("fourth", "loud", kHome);
  play(elsewhere, elsewhere, "aa");
  EXPECT_EQ(server.counters().moves, 70 + 1 + 1 + 2);

  first.hang_up();
  pass(10s);
  play(second, second, std::string(70, 'a'));
  EXPECT_THAT(second.take_errors(), IsEmpty());
  Client& back = connect(kSchool).ask(fmt::format("watch {{ match: '{}' }}", first.match()));
  finish_slices();
  EXPECT_THAT(back.take_errors(), ElementsAre(v1::ERROR_CODE_OVER_BUDGET)) << "nor by loading";
}

TEST_F(Fairness, AnUnloadedMatchThatRetentionHasRemovedIsForgotten) {
  add_loud_game();
  Client& ann = sit("ann", "loud");
  play(ann, ann, "ab");
  ann.ask("resign {}").hang_up();
  ASSERT_EQ(server.store.remove_ended_before(INT64_MAX, 1), 1);
  EXPECT_NE(sit("ann", "loud").match(), ann.match());
}

TEST_F(Fairness, AnAbandonedSittingGivesWayButAnInviteDoesNot) {
  limits.matches_per_address = 3;
  Client& invite = sit("invite", "classic");
  Client& left = sit("left");
  Client& returned = sit("returned");
  EXPECT_THAT(sit("early").take_errors(),
              ElementsAre(v1::ERROR_CODE_TOO_MANY_MATCHES_FROM_ADDRESS));
  for (Client* each : {&invite, &left, &returned}) each->hang_up();
  resume("returned", returned.match());
  pass(1min);

  EXPECT_THAT(sit("next").take_errors(), IsEmpty());
  EXPECT_THAT(watch(left.match()).view().state.outcome().detail(), HasSubstr("gave way"));
  EXPECT_EQ(watch(invite.match()).result(), "");
  EXPECT_THAT(sit("last").take_errors(), ElementsAre(v1::ERROR_CODE_TOO_MANY_MATCHES_FROM_ADDRESS));
}

TEST_F(Fairness, ARightInviteWaitsOnlyMomentsBehindANeighboursMistakes) {
  const std::string right =
      "join { " + as("bob") + " invite: '" + host("ann").view().opened.invite() + "' }";
  Client& neighbour = connect(kSchool);
  for (std::uint32_t guess = 0; guess < limits.wrong_invites_per_minute; ++guess) {
    neighbour.ask("join { " + as("cy") + " invite: 'AAAAAA' }");
  }
  Client& bob = connect(kSchool).ask(right);
  EXPECT_THAT(bob.take_errors(), ElementsAre(v1::ERROR_CODE_TOO_MANY_GUESSES));
  EXPECT_TRUE(bob.last_error.retry());
  pass(500ms);
  EXPECT_EQ(bob.ask(right).view().opened.seat(), v1::SEAT_O);
}

TEST_F(Fairness, ACrowdThatDropsLeavesAFewAtATimeAndIsNoLongerListed) {
  server.settings.shard_count = 1;
  Client& crowd = connect();
  for (int each = 1; each <= 300; ++each) {
    crowd.send(fmt::format("channel: {0} play {{ {1} clock {{ initial_ms: {0}000 }} }}", each,
                           as(std::to_string(each))));
  }
  crowd.socket.reset();
  EXPECT_LT(server.shard(0).outbox().for_shard(0).size(), 10);
  EXPECT_EQ(connect().send("list {}").frames.back().match_list().matches_size(), 0);
  pass(limits.grace);
  EXPECT_EQ(server.counters().live_matches, 0);
}

TEST_F(Fairness, AMoveIsCommittedAheadOfABacklogOfEndings) {
  start_match();
  const RecordPtr record = server.store.records().front();
  Outbox answers(1);
  for (int count = 0; count < 1000; ++count)
    server.queue().post(Save{.record = record, .can_wait = true}, answers);
  server.queue().post(Save{record, false, LoggedKey{0, '5'}}, answers);
  server.queue().begin_round();
  server.queue().finish_round(server.store, answers);
  EXPECT_EQ(server.store.load(record->id).keys.size(), 1);
  EXPECT_LT(answers.for_shard(0).size(), 100);
}

}  // namespace
}  // namespace ttt::server
