// Arenas and round robins, on one server. The simulation has them under every kind of fault.
#include "model/rulings.hpp"
#include "server/rig.hpp"

namespace ttt::server {
namespace {

class Tournament : public Rig {
 protected:
  v1::ServerFrame try_to_create(std::string_view terms, Peer peer = {.is_exempt = true}) {
    return answer_to(
        fmt::format("create_event {{ {} token: '{:~<16}' {} }}", me("org"), ++events_, terms),
        peer);
  }
  void create(std::string_view terms) { event = try_to_create(terms).event().event(); }

  v1::ServerFrame order(std::string_view action, std::string_view subject = "",
                        std::string_view by = "org") {
    Client& organiser = watch(event);
    organiser.ask(fmt::format("request: 1 organise {{ {} action: ACTION_{} subject: '{}' }}",
                              me(by), action, subject));
    const auto answer = std::ranges::find_if(organiser.frames, &v1::ServerFrame::has_request);
    return answer == organiser.frames.end() ? v1::ServerFrame() : *answer;
  }

  // They open the event if they do not have it open.
  Client& wish(const std::string& person, std::string_view what) {
    Client*& client = entrants_[person];
    if (client == nullptr || client->is_closed()) client = &watch(event);
    return client->ask(
        fmt::format("attend {{ {} name: '{}' wish: WISH_{} }}", me(person), person, what));
  }
  void enter(std::initializer_list<const char*> people) {
    for (const char* person : people) wish(person, "ENTER");
  }

  v1::Place place_of(const std::string& person) {
    const auto& frames = entrants_.at(person)->frames;
    return std::find_if(frames.rbegin(), frames.rend(), std::mem_fn(&v1::ServerFrame::has_place))
        ->place();
  }

  Client& sit(const std::string& person) {
    v1::ClientFrame request;
    request.mutable_resume()->set_match(place_of(person).match());
    request.mutable_resume()->set_token(place_of(person).token());
    return connect().ask(test::text_of(request));
  }

  v1::Event standings() { return watch(event).ask("read_standings {}").frames.back().event(); }
  std::string table() {
    std::string rows;
    for (const v1::Event all = standings(); const v1::Standing& row : all.standings())
      rows += fmt::format("{} {}{}, ", row.name(), row.points(), row.paused() ? " paused" : "");
    return rows;
  }
  v1::EventGameList games() {
    return watch(event).ask("list_event_games {}").frames.back().event_game_list();
  }

  void pass_with_thinking(Duration time) {
    for (; time > 0s; time -= 500ms) {
      finish_slices();
      pass(500ms);
    }
  }

  std::string event;

 private:
  std::map<std::string, Client*> entrants_;
  int events_ = 0;
};

TEST_F(Tournament, AnArenaPairsAtItsStartAndThenWithSomeoneNew) {
  create("arena_ms: 600000");
  enter({"ann", "bob", "cy", "di"});
  EXPECT_EQ(place_of("ann").match(), "");
  order("START");
  ASSERT_EQ(place_of("ann").match(), place_of("bob").match());
  Client& ann = sit("ann");
  Client& cy = sit("cy");
  Client& di = sit("di");
  EXPECT_EQ(ann.view().opened.event(), event);
  EXPECT_EQ(ann.player(v1::SEAT_X).tag(), place_of("ann").standing().tag());
  play(ann, sit("bob"), "14253");
  EXPECT_THAT(ann.ask("rematch {}").take_errors(), ElementsAre(v1::ERROR_CODE_BAD_REQUEST));
  for (const char* person : {"ann", "bob"}) wish(person, "NEXT");
  EXPECT_EQ(place_of("ann").match(), "") << "two others will soon be free";
  play(cy, di, "123546879");
  wish("cy", "NEXT");
  EXPECT_NE(place_of("cy").match(), "");
  EXPECT_EQ(table(), "ann 2, cy 1, di 1, bob 0, ");
}

TEST_F(Tournament, SomeoneWhoDoesNotTurnUpLosesThePointsAndIsPausedUntilTheyReturn) {
  create("arena_ms: 600000");
  enter({"ann", "bob"});
  order("START");
  Client& ann = sit("ann");
  ann.press('5');
  pass(limits.event_grace());
  EXPECT_EQ(ann.result(), "none (abandoned)");
  EXPECT_EQ(table(), "ann 2, bob 0 paused, ");
  EXPECT_EQ(games().games(0).x_points(), 2);
  for (const char* person : {"ann", "bob"}) wish(person, "NEXT");
  EXPECT_EQ(place_of("ann").match(), "");
  wish("bob", "ENTER");
  EXPECT_EQ(sit("bob").view().opened.seat(), v1::SEAT_X);
}

TEST_F(Tournament, OnlyGamesThatEndInTimeCountEvenIfTheServerIsDownAtTheEnd) {
  create("arena_ms: 20000");
  enter({"ann", "bob", "cy", "di"});
  order("START");
  const v1::Place late = place_of("cy");
  sit("bob").ask("resign {}");
  crash(25s);
  v1::ClientFrame resume;
  resume.mutable_resume()->set_match(late.match());
  resume.mutable_resume()->set_token(late.token());
  EXPECT_EQ(connect().ask(test::text_of(resume)).ask("resign {}").result(), "O (quit)");
  EXPECT_EQ(standings().phase(), v1::PHASE_FINISHED);
  EXPECT_EQ(table(), "ann 2, bob 0, cy 0, di 0, ");
  EXPECT_EQ(games().games_size(), 1);
  EXPECT_THAT(wish("eve", "ENTER").take_errors(), ElementsAre(v1::ERROR_CODE_EVENT_CLOSED));
}

TEST_F(Tournament, AnEntrantKeepsTheirOneMatchThroughACrashAndALostReply) {
  create("arena_ms: 600000");
  enter({"ann"});
  order("START");
  wish("bob", "ENTER").ask("attend { " + me("bob") + " wish: WISH_PAUSE }");
  const std::string first = place_of("ann").match();
  crash();
  enter({"cy", "ann"});
  EXPECT_EQ(place_of("ann").match(), first);
  EXPECT_EQ(place_of("cy").match(), "");
  sit("ann").ask("resign {}");
  server.disk = Disk::kLosesReplies;
  wish("ann", "NEXT");
  pass(3s);
  server.disk = Disk::kWorks;
  pass(3s);
  EXPECT_EQ(sit("ann").match(), place_of("cy").match());
  EXPECT_EQ(server.store.read_index().live.size(), 1);
}

TEST_F(Tournament, ARoundRobinOfProgramsPlaysItselfAndForfeitsTheAbsentLast) {
  create("title: 'Class'");
  for (const char* level : {"easy", "hard", "hard"}) order("ENTER", level);
  wish("ann", "ENTER").hang_up();
  order("START");
  EXPECT_THAT(wish("late", "ENTER").take_errors(), ElementsAre(v1::ERROR_CODE_EVENT_CLOSED));
  pass_with_thinking(10s);
  EXPECT_EQ(standings().games_left(), 4);
  pass_with_thinking(limits.event_grace());
  const v1::Event end = standings();
  EXPECT_EQ(end.phase(), v1::PHASE_FINISHED);
  EXPECT_EQ(end.games_played(), 6);
  EXPECT_EQ(end.standings(0).name(), "LC-2 hard");
  EXPECT_EQ(end.standings(2).losses(), 4);
  EXPECT_EQ(watch(games().games(5).match()).result(), "none (abandoned)");
}

TEST_F(Tournament, ProgramsInAnArenaMoveAtAHumanPaceAndTheOrganiserPaysForThem) {
  const Peer organiser{.network = 5};
  event = try_to_create("arena_ms: 600000 game: 'ultimate'", organiser).event().event();
  for (const char* level : {"medium", "hard"}) order("ENTER", level);
  order("START");
  pass_with_thinking(5s);
  const MatchRecord record = *server.store.read_index().live.at(0);
  EXPECT_EQ(record.programs_payer, payer_of(organiser));
  EXPECT_THAT(server.store.load(record.id).keys.size(),
              testing::AllOf(testing::Ge(3), testing::Le(7)));
}

TEST_F(Tournament, OnlyItsOrganiserRunsItAndARemovedEntrantsGamesGo) {
  create("arena_ms: 600000");
  enter({"ann", "bob"});
  EXPECT_EQ(order("START", "", "ann").error().code(), v1::ERROR_CODE_NOT_ORGANISER);
  order("START");
  sit("ann").ask("resign {}");
  for (const char* person : {"ann", "bob"}) wish(person, "NEXT");
  Client& bob = sit("bob");
  EXPECT_THAT(order("REMOVE", "nobody").error().message(), HasSubstr("no entrant"));
  order("REMOVE", "x#" + place_of("ann").standing().tag());
  EXPECT_THAT(bob.view().state.outcome().detail(), HasSubstr("removed"));
  crash();
  EXPECT_EQ(table(), "bob 0, ");
  EXPECT_EQ(games().games_size(), 0);
  wish("ann", "ENTER");
  EXPECT_TRUE(place_of("ann").removed());
  EXPECT_TRUE(order("END").has_place());
  EXPECT_EQ(standings().phase(), v1::PHASE_FINISHED);
}

TEST_F(Tournament, ItsViewersAreSentTheStandingsAndTheLeadingMatch) {
  create("arena_ms: 600000");
  Client& wall = watch(event);
  enter({"ann", "bob"});
  order("START");
  pass(1s);
  EXPECT_THAT(wall.view().state.event().leading(), ElementsAre(place_of("ann").match()));
  sit("ann").ask("resign {}");
  pass(1s);
  EXPECT_EQ(wall.view().state.event().standings(0).name(), "bob");
}

TEST_F(Tournament, TheOperatorCanHideItWithItsMatchesAndEndIt) {
  try_to_create("private: true");
  create("arena_ms: 600000 title: 'rude'");
  enter({"ann", "bob"});
  order("START");
  ASSERT_EQ(answer_to("list_events {}").event_list().events_size(), 1);
  rule(ruling_to_hide(*parse_id(event)));
  EXPECT_EQ(answer_to("list_events {}").event_list().events_size(), 0);
  EXPECT_EQ(answer_to("list {}").match_list().matches_size(), 0);
  EXPECT_EQ(standings().title() + table(), " 0,  0, ");
  EXPECT_EQ(sit("ann").player(v1::SEAT_X).name(), "");
  rule(ruling_to_end(*parse_id(event)));
  pass(1s);
  EXPECT_EQ(standings().phase(), v1::PHASE_FINISHED);
}

TEST_F(Tournament, HasLimits) {
  limits.events = 3;
  limits.events_per_address = 2;
  const auto why = [&](std::string_view terms, std::uint64_t network) {
    return try_to_create(terms, {.network = network}).error().message();
  };
  EXPECT_THAT(why("game: 'solo'", 1), HasSubstr("two players"));
  EXPECT_THAT(why("arena_ms: 86400001", 1), HasSubstr("a day"));
  EXPECT_EQ(why("", 1) + why("", 1), "");
  EXPECT_THAT(why("", 1), HasSubstr("--max-events-per-address"));
  const std::string repeated = "create_event { " + me("org") + " token: 'the very same token' }";
  EXPECT_EQ(answer_to(repeated).event().event(), answer_to(repeated).event().event());
  EXPECT_THAT(why("", 2), HasSubstr("limit of events"));
  crash(Event::kLongestWaitToStart);
  EXPECT_EQ(why("", 1), "") << "those that never started have ended";
  limits.events = 0;
  EXPECT_THAT(why("", 3), HasSubstr("has no events"));
}

}  // namespace
}  // namespace ttt::server
