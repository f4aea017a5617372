// What holds for every request, and the invariants behind them.
#include "server/rig.hpp"
#include "store/codec.hpp"

namespace ttt::server {
namespace {

class Requests : public Rig {
 protected:
  // Each frame that repeats a number, as its kind and that number.
  static std::vector<std::string> numbered(const Client& client) {
    std::vector<std::string> found;
    for (const v1::ServerFrame& frame : client.frames) {
      if (!frame.has_request()) continue;
      const auto* body = v1::ServerFrame::descriptor()->FindFieldByNumber(frame.body_case());
      found.push_back(fmt::format("{} {}", std::string(body->name()), frame.request()));
    }
    return found;
  }
};

TEST_F(Requests, EachDirectAnswerRepeatsItsNumberAndNoUpdateDoes) {
  Client& ann =
      connect_silently().send("request: 0 hello { version: 1 }").send("request: 1 ping {}");
  ann.ask("request: 2 host { " + as("ann") + " }");
  Client& bob = join(ann, "bob");
  ann.ask("request: 3 key { number: 1 key: 53 }").ask("request: 3 key { number: 1 key: 53 }");
  ann.ask("request: 4 list_steps {}").ask("request: 5 inspect {}").ask("request: 6 list {}");
  finish_slices();
  ann.send("request: 7 list { finished: true }").send("request: 4294967295 list_games {}");
  resume("ann", ann.match());
  EXPECT_THAT(ann.take_errors(), ElementsAre(v1::ERROR_CODE_SEAT_RESUMED));
  EXPECT_THAT(numbered(ann), testing::UnorderedElementsAre("welcome 0", "pong 1", "opened 2",
                                                           "step_list 4", "trace 5", "match_list 6",
                                                           "match_list 7", "game_list 4294967295"));
  EXPECT_THAT(numbered(bob), IsEmpty());
}

TEST_F(Requests, EachErrorRepeatsItsNumberWhoeverRefuses) {
  auto [ann, bob] = start_match();
  bob.ask("request: 1 key { number: 0 }").ask("request: 2 key { number: 1 key: 53 }");
  bob.ask("request: 3 rematch {}")
      .ask("request: 4")
      .send("request: 5")
      .send("request: 6 resign {}");
  bob.send("channel: 2 request: 7 join { " + as("cy") + " invite: 'AAAAAA' }");
  bob.send("request: 8 hello { version: 2 }");
  EXPECT_THAT(numbered(bob), ElementsAre("error 1", "error 2", "error 3", "error 4", "error 5",
                                         "error 6", "error 7", "error 8"));

  server.disk = Disk::kFails;
  ann.ask("request: 1 key { number: 1 key: 53 }").ask("request: 2 resign {}");
  server.disk = Disk::kWorks;
  limits.matches = 0;
  ann.ask("resign {}").ask("request: 3 rematch {}");
  resume("bob", ann.match()).ask("rematch {}");
  EXPECT_THAT(numbered(ann), ElementsAre("error 1", "error 2", "error 3"));
}

TEST_F(Requests, AnErrorNeverHasTheNumberThatAnotherConnectionGave) {
  auto [ann, bob] = start_match();
  ann.ask("resign {}").ask("request: 3 rematch {}");
  Client& elsewhere = resume("ann", ann.match());
  limits.matches = 0;
  bob.ask("rematch {}");
  EXPECT_THAT(elsewhere.take_errors(), ElementsAre(v1::ERROR_CODE_TOO_MANY_MATCHES));
  EXPECT_THAT(numbered(elsewhere), IsEmpty());
}

TEST_F(Requests, ABrokenInvariantStopsTheServerAndSaysWhich) {
  auto [ann, bob] = start_match();
  server.shard(0).outbox().to_match(*parse_match_id(ann.match()), Saved{Saved::Fate::kCommitted});
  EXPECT_DEATH(settle(), "match_runner.cpp:[0-9]+: .* the store answers each write once");
}

TEST_F(Requests, ARecordUnderAnotherIdIsDamageAndNoBrokenInvariant) {
  auto [ann, bob] = start_match();
  ann.ask("resign {}");
  server.disk = Disk::kStalls;
  Client& viewer = watch("000000000007");
  const RecordPtr other = server.store.records().front();
  const MatchRow row{other->serial, MatchId{7}, false, encode(*other),
                     [&](Detail) { return other->game; }};
  server.shard(0).outbox().to_match(MatchId{7},
                                    decode_match(row, [] { return std::vector<KeyRow>(); }));
  settle();
  EXPECT_THAT(viewer.take_errors(), ElementsAre(v1::ERROR_CODE_MATCH_DAMAGED));
}

TEST_F(Requests, StoredFieldsOfALaterReleaseAreKept) {
  const std::string later = "\xEA\x05\x05later";
  const Client& ann = host("ann");
  const RecordPtr waiting = server.store.records().front();
  const GamePtr game = decode_game(encode(waiting->game->source) + later);
  EXPECT_EQ(encode(game->source), encode(waiting->game->source) + later);

  const std::string in_player = "\x3A\x08" + later;
  const Save save{decode_record(encode(*waiting) + later + in_player, game)};
  server.store.save({&save, 1}, 0);
  const std::string invite = ann.frames[1].opened().invite();
  crash();
  connect().ask("join { " + as("bob") + " invite: '" + invite + "' }").ask("resign {}");
  const RecordPtr ended = server.store.records().front();
  ASSERT_TRUE(ended->outcome);
  const std::string stored = encode(*ended);
  EXPECT_NE(stored.find(later), stored.rfind(later));
  EXPECT_EQ(decode_record(stored, game)->players.o->name, "bob");
}

}  // namespace
}  // namespace ttt::server
