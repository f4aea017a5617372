#include "lc2/text.hpp"
#include "server/rig.hpp"

namespace ttt::server {
namespace {

class Lobbies : public Rig {
 protected:
  Client& ask_to_play(std::string_view name, std::string_view more = "") {
    return connect().ask(fmt::format("play {{ {} {} }}", as(name), more));
  }

  v1::MatchList list(std::string_view fields = "") {
    return connect().send(fmt::format("list {{ {} }}", fields)).frames.back().match_list();
  }
};

TEST_F(Lobbies, PairsPlayersInTheOrderTheyAsk) {
  Client& ann = ask_to_play("ann");
  EXPECT_EQ(ann.view().state.phase(), v1::PHASE_WAITING);
  Client& timed = ask_to_play("tim", "clock { initial_ms: 1000 }");
  Client& bob = ask_to_play("bob", "game: 'classic'");
  EXPECT_EQ(bob.match(), ann.match());
  EXPECT_NE(timed.match(), ann.match());
  EXPECT_EQ(ann.view().opened.seat(), v1::SEAT_X);
  EXPECT_EQ(bob.view().opened.seat(), v1::SEAT_O);
  EXPECT_EQ(ann.player(v1::SEAT_O).name(), "bob");
  EXPECT_EQ(ann.view().state.turn(), v1::SEAT_X);
}

TEST_F(Lobbies, PairsNobodyWithAPlayerWhoHasGone) {
  server.settings.shard_count = 1;  // Which fixes the order of the race below.
  Client& ann = ask_to_play("ann");
  Client& bob = connect();
  bob.post("channel: 1 play { " + as("bob") + " }");
  ann.hang_up();  // The news of this crosses bob's request.
  Client& cy = ask_to_play("cy");
  EXPECT_NE(bob.match(), ann.match());
  EXPECT_EQ(cy.match(), bob.match());

  resume("ann", "");
  EXPECT_EQ(ask_to_play("di").match(), ann.match());
}

TEST_F(Lobbies, APlayerBackInTheQueueIsPairedWithOneWhoCameMeanwhile) {
  ask_to_play("ann");
  crash();
  Client& bob = ask_to_play("bob");
  EXPECT_EQ(ask_to_play("ann").match(), bob.match());
  pass(limits.grace);
  EXPECT_EQ(server.counters().live_matches, 1);
  EXPECT_EQ(resume("ann", "").match(), bob.match());
}

TEST_F(Lobbies, AnInviteIsInAnyCaseAndForTheHostsEyesOnly) {
  Client& ann = host("ann");
  const std::string invite = ann.view().opened.invite();
  EXPECT_THAT(invite, testing::MatchesRegex("[0-9A-Z]{6}"));
  EXPECT_THAT(watch(ann.match()).view().opened.invite(), IsEmpty());
  EXPECT_NE(ask_to_play("cy").match(), ann.match());

  Client& bob =
      connect().ask(fmt::format("join {{ {} invite: '{}' }}", as("bob"), lc2::to_lower(invite)));
  EXPECT_EQ(bob.match(), ann.match());
  EXPECT_THAT(bob.view().opened.invite(), IsEmpty());
}

TEST_F(Lobbies, OfFiftyRacingJoinsOneGetsTheSeat) {
  Client& ann = host("ann");
  std::vector<Client*> racers(50);
  for (Client*& racer : racers) racer = &connect();
  for (std::size_t at = 0; at < racers.size(); ++at) {
    racers[at]->post(fmt::format("channel: 1 join {{ {} invite: '{}' }}", as(std::to_string(at)),
                                 ann.view().opened.invite()));
  }
  settle();
  EXPECT_EQ(std::ranges::count(racers, ann.match(), &Client::match), 1);
  EXPECT_EQ(
      std::ranges::count(racers, std::vector{v1::ERROR_CODE_INVITE_USED}, &Client::take_errors),
      49);
}

TEST_F(Lobbies, ARepeatedRequestGivesTheSameSeat) {
  auto [ann, bob] = start_match();
  EXPECT_EQ(host("ann").match(), ann.match());
  EXPECT_EQ(join(ann, "bob").view().opened.seat(), v1::SEAT_O);
  const std::string waiting = ask_to_play("cy").match();
  Client& again = ask_to_play("cy");
  EXPECT_EQ(again.match(), waiting);
  EXPECT_EQ(again.view().state.phase(), v1::PHASE_WAITING) << "paired with itself";
}

TEST_F(Lobbies, NamesWhatItDoesNotKnow) {
  EXPECT_THAT(watch("0123456789ab").take_errors(), ElementsAre(v1::ERROR_CODE_UNKNOWN_MATCH));
  EXPECT_THAT(watch("nonsense").take_errors(), ElementsAre(v1::ERROR_CODE_UNKNOWN_MATCH));
  EXPECT_THAT(connect().ask("join { " + as("ann") + " invite: 'K7QX2M' }").take_errors(),
              ElementsAre(v1::ERROR_CODE_UNKNOWN_INVITE));
  EXPECT_THAT(resume("ann", "").take_errors(), ElementsAre(v1::ERROR_CODE_WRONG_TOKEN));
  EXPECT_THAT(host("ann", "game: 'chess'").last_error.message(), HasSubstr("classic"));
}

TEST_F(Lobbies, AnInviteOutlastsItsHostsLinkButNotADay) {
  Client& ann = host("ann");
  Client& cy = host("cy");
  ann.hang_up();
  cy.hang_up();
  pass(23h);
  EXPECT_EQ(join(ann, "bob").player(v1::SEAT_X).forfeit_in_ms(), 60'000);
  pass(1h);
  EXPECT_THAT(join(cy, "di").take_errors(), ElementsAre(v1::ERROR_CODE_UNKNOWN_INVITE));
}

TEST_F(Lobbies, ListsPublicMatchesNewestFirstInPages) {
  std::vector<std::string> expected;
  for (int count = 0; count < 5; ++count) {
    expected.insert(expected.begin(), host(std::to_string(count)).match());
  }
  Client& hidden = host("hidden", "unlisted: true");
  EXPECT_EQ(watch(hidden.match()).view().display, classic_display(""));

  std::vector<std::string> listed;
  std::string token;
  for (const int size : {2, 2, 1}) {
    const v1::MatchList page = list("page_size: 2 page_token: '" + token + "'");
    EXPECT_EQ(page.matches_size(), size);
    for (const auto& match : page.matches()) listed.push_back(match.match());
    token = page.next_page_token();
  }
  EXPECT_EQ(listed, expected);
  EXPECT_THAT(token, IsEmpty());
}

TEST_F(Lobbies, TheLobbysOrderHasGamesOfTwoFirstAndNothingAbandoned) {
  const auto names = [&](std::string_view fields) {
    std::string all;
    for (const v1::MatchList page = list(fields); const v1::MatchSummary& match : page.matches())
      all += (match.game() == "solo" ? match.o_name() : match.x_name()) +
             (match.can_be_joined() ? "* " : " ");
    return all;
  };
  start_match();
  ask_to_play("Tim", "clock { initial_ms: 1000 }");
  host("sitter", "game: 'solo'");
  host("gone").hang_up();
  join(host("timid", "unlisted: true"), "bobby");
  EXPECT_EQ(names(""), "gone sitter Tim ann ");
  EXPECT_EQ(names("lobby_order: true"), "ann Tim* sitter ");
  EXPECT_EQ(names("waiting: true"), "Tim* ");
  EXPECT_EQ(names("search: 'tI'"), "Tim* ");
  EXPECT_EQ(names("search: 'OB'"), "ann ");
  EXPECT_EQ(names("game: 'solo'"), "sitter ");
  const std::string token = list("lobby_order: true page_size: 1").next_page_token();
  EXPECT_EQ(names("lobby_order: true page_token: '" + token + "'"), "Tim* sitter ");

  const std::string sitting = list("game: 'solo'").matches(0).match();
  crash();
  EXPECT_EQ(names("lobby_order: true"), "ann ") << "nobody is offered who may not come back";
  resume("sitter", sitting);
  ask_to_play("Tim", "clock { initial_ms: 1000 }");
  EXPECT_EQ(names("lobby_order: true"), "ann Tim* sitter ");
}

TEST_F(Lobbies, ANameIsFoundHoweverAKeyboardWouldTypeIt) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> typed{
      {"Jos\u00E9", {"jose", "JOSE\u0301"}},
      {"M\u00FCller", {"muller", "mueller", "m\u00DCll"}},
      {"\u0141ukasz S\u00F8rensen", {"lukasz soren", "soerensen"}},
      {"Wei\u00DF", {"weiss"}},
      {"Nguy\u1EC5n \u0110\u1EE9c", {"nguyen duc"}},
      {"Y\u0131ld\u0131z \u0130pek", {"yildiz ipek"}},
      {"O\u2019Brien", {"o\\'brien"}},
      {"\u0386\u03BD\u03BD\u03B1", {"\u03B1\u03BD\u03BD\u03B1"}},
      {"\u041F\u0451\u0442\u0440", {"\u043F\u0435\u0442\u0440"}},
      {"\u30B5\u30AF\u30E9", {"\u3055\u304F\u3089", "\uFF7B\uFF78"}}};
  int count = 0;
  for (const auto& [name, searches] : typed) {
    connect().ask(fmt::format("host {{ token: '{:~<16}' name: '{}' }}", ++count, name));
    for (const std::string& search : searches) {
      const v1::MatchList found = list("search: '" + search + "'");
      ASSERT_EQ(found.matches_size(), 1) << search;
      EXPECT_EQ(found.matches(0).x_name(), name);
    }
  }
}

TEST_F(Lobbies, ANameThatWouldShowAsNothingIsNone) {
  int count = 0;
  for (const char* name : {"\u200B\u200D", " \u00A0\u3000", "\u3164", "\u2800", "\uFE0F"}) {
    Client& ann =
        connect().ask(fmt::format("host {{ token: '{:~<16}' name: '{}' }}", ++count, name));
    EXPECT_EQ(ann.player(v1::SEAT_X).name(), "") << count;
  }
}

TEST_F(Lobbies, ASearchOfManyIsDoneInSlicesAndMissesNone) {
  Client& crowd = connect();
  for (int count = 1; count <= 300; ++count)
    crowd.send(fmt::format("channel: {} host {{ {} }}", count, as(fmt::format("p{}", count))));
  Client& asker = connect();
  asker.post("list { search: '7' }");
  for (std::size_t shard = 0; shard < server.settings.shard_count; ++shard) {
    auto for_lobby = std::exchange(server.shard(shard).outbox().for_shard(kLobbyShard), {});
    server.shard(kLobbyShard).deliver(for_lobby);
  }
  EXPECT_TRUE(server.shard(kLobbyShard).has_chores());
  settle();
  EXPECT_EQ(asker.frames.back().match_list().matches_size(), 57);
}

TEST_F(Lobbies, CallingOffIsNeverTakenForResigning) {
  auto [ann, bob] = start_match();
  EXPECT_THAT(ann.ask("resign { only_if_waiting: true }").take_errors(),
              ElementsAre(v1::ERROR_CODE_STARTED));
  EXPECT_EQ(bob.result(), "");
  EXPECT_EQ(ann.ask("resign {}").result(), "O (quit)");
  EXPECT_EQ(host("cy").ask("resign { only_if_waiting: true }").result(), "none (quit)");
}

class Finished : public Lobbies, public testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(WithAndWithoutAStore, Finished, testing::Bool());

TEST_P(Finished, MatchesAreListedApartAndPrivateOnesNever) {
  server.settings.has_store = GetParam();
  auto [ann, bob] = start_match();
  play(ann, bob, "142576");
  join(host("hidden", "unlisted: true"), "cy").ask("resign {}");
  host("cancelled").ask("resign {}");
  EXPECT_THAT(list().matches(), IsEmpty());
  const v1::MatchList finished = list("finished: true");
  ASSERT_EQ(finished.matches_size(), 1);
  EXPECT_EQ(finished.matches(0).o_name(), "bob");
  EXPECT_EQ(finished.matches(0).outcome().result(), v1::RESULT_O);
  EXPECT_EQ(watch(ann.match()).view().display, classic_display("142576"));
}

TEST_P(Finished, MatchesGoByTheirEndInTheLobby) {
  server.settings.has_store = GetParam();
  Client& first = host("first");
  join(first, "ann");
  join(host("second"), "bob").ask("resign {}");
  pass(1s);
  first.ask("resign {}");
  EXPECT_EQ(list("finished: true").matches(0).x_name(), "second");
  EXPECT_EQ(list("finished: true lobby_order: true").matches(0).x_name(), "first");
  EXPECT_EQ(list("finished: true search: 'CON'").matches(0).x_name(), "second");
}

TEST_F(Lobbies, AFollowerGetsTheNextPublicMatchToStart) {
  Client& follower = watch("");
  join(host("hidden", "unlisted: true"), "cy");
  Client& ann = host("ann");
  EXPECT_THAT(follower.match(), IsEmpty());
  join(ann, "bob");
  EXPECT_EQ(follower.match(), ann.match());
  EXPECT_EQ(watch("").match(), ann.match());
}

TEST_F(Lobbies, ARematchNeedsBothAndIsANewMachineWithSeatsSwapped) {
  auto [ann, bob] = start_match("clock { initial_ms: 9000 } unlisted: true");
  EXPECT_THAT(ann.ask("rematch {}").take_errors(), ElementsAre(v1::ERROR_CODE_MATCH_NOT_OVER));
  play(ann, bob, "54317");
  ann.ask("rematch {}").ask("rematch {}");
  EXPECT_TRUE(bob.player(v1::SEAT_X).wants_rematch());
  EXPECT_THAT(bob.view().state.rematch(), IsEmpty());

  const std::string next = bob.ask("rematch {}").view().state.rematch();
  Client& ann_again = resume("ann", next);
  Client& bob_again = resume("bob", next);
  EXPECT_EQ(ann_again.view().opened.seat(), v1::SEAT_O);
  EXPECT_EQ(ann_again.view().opened.clock().initial_ms(), 9000);
  EXPECT_EQ(ann_again.view().display, classic_display(""));
  EXPECT_EQ(bob_again.player(v1::SEAT_O).wins(), 1);
  EXPECT_THAT(list().matches(), IsEmpty());
  play(bob_again, ann_again, "142576");
  EXPECT_EQ(bob_again.player(v1::SEAT_O).wins(), 2);
  EXPECT_EQ(bob_again.player(v1::SEAT_X).wins(), 0);
}

TEST_F(Lobbies, LeavingWithdrawsAnOfferOfARematch) {
  auto [ann, bob] = start_match();
  play(ann, bob, "q");
  ann.ask("rematch {}").hang_up();
  EXPECT_THAT(bob.ask("rematch {}").view().state.rematch(), IsEmpty());
}

TEST_F(Lobbies, LogsEachStartAndEndButNoSecret) {
  auto [ann, bob] = start_match();
  play(ann, bob, "54317");
  const std::string log = server.log();
  EXPECT_EQ(std::ranges::count(log, '\n'), 2) << log;
  EXPECT_THAT(log, AllOf(HasSubstr(ann.match() + " started"),
                         HasSubstr(ann.match() + " ended: result=X reason=played")));
  EXPECT_THAT(log, AllOf(Not(HasSubstr(ann.view().opened.invite())), Not(HasSubstr("ann~"))));
}

TEST_F(Lobbies, AfterAnyMixOfEndingsNothingIsLeft) {
  int count = 0;
  std::vector<Client*> all{&watch(""), &ask_to_play("unpaired"), &host("unjoined")};
  for (const std::string_view keys : {"54317", "q", "1", ""}) {
    Client& x = host(std::to_string(++count));
    Client& o = join(x, std::to_string(++count));
    all.insert(all.end(), {&x, &o, &watch(x.match())});
    play(x, o, keys);
    if (keys.empty()) o.ask("resign {}");
  }
  for (Client* client : all) client->hang_up();
  pass(25h);
  const Counters counters = server.counters();
  EXPECT_THAT((std::array{counters.connections, counters.channels, counters.spectators,
                          counters.live_matches, counters.matches_in_memory, counters.timers}),
              testing::Each(0));
  EXPECT_TRUE(server.shard(kLobbyShard).lobby().is_empty());
}

using Privacy = Rig;

TEST_F(Privacy, AMatchMeantToBePrivateIsNeverPublic) {
  Client& ann = host("ann", "private: true");
  connect().ask("play { " + as("bob") + " game: 'solo' unlisted: true }");
  EXPECT_THAT(connect().ask("play { " + as("cy") + " private: true }").take_errors(),
              ElementsAre(v1::ERROR_CODE_BAD_REQUEST));
  EXPECT_EQ(server.counters().live_matches, 2);
  EXPECT_EQ(ann.send("list {}").frames.back().match_list().matches_size(), 0);

  const std::string watching =
      "watch { by_invite: true match: '" + ann.view().opened.invite() + "' }";
  EXPECT_EQ(connect().ask(watching).match(), ann.match());
  EXPECT_EQ(join(ann, "di").view().opened.seat(), v1::SEAT_O);
  Client& late = connect().ask(watching);
  EXPECT_THAT(late.take_errors(), ElementsAre(v1::ERROR_CODE_INVITE_USED));
  EXPECT_EQ(late.last_error.match(), "");
}

}  // namespace
}  // namespace ttt::server
