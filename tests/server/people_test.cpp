// Being remembered: tags, a person's own matches and record, and handing a secret over.
#include "lc2/text.hpp"
#include "model/rulings.hpp"
#include "server/rig.hpp"

namespace ttt::server {
namespace {

using testing::Not;

class Remembered : public Rig {
 protected:
  // Everyone is called Sam. The keys make X win.
  std::string meet(std::string_view x, std::string_view o, std::string_view keys = "14253",
                   std::string_view more = "") {
    const auto fields = [this](std::string_view person) {
      return fmt::format("token: '{:~<16}' name: 'Sam' {}", ++seats_,
                         person.empty() ? "" : me(person));
    };
    Client& first = connect().ask(fmt::format("host {{ {} {} }}", fields(x), more));
    Client& second = connect().ask(
        fmt::format("join {{ {} invite: '{}' }}", fields(o), first.view().opened.invite()));
    play(first, second, keys);
    return first.match();
  }

  std::vector<std::string> matches_of(std::string_view person) {
    std::vector<std::string> all;
    v1::MatchList page;
    do {
      page = answer_to(fmt::format("list_mine {{ {} page_size: 2 page_token: '{}' }}", me(person),
                                   page.next_page_token()))
                 .match_list();
      for (const v1::MatchSummary& each : page.matches()) all.push_back(each.match());
    } while (!page.next_page_token().empty());
    return all;
  }

  std::string record_of(std::string_view person, const std::string& match = "") {
    const v1::Record record =
        answer_to(fmt::format("read_record {{ {} match: '{}' }}", me(person), match)).record();
    return fmt::format("{} {} {}", record.wins(), record.draws(), record.losses());
  }

  std::string make_code(std::string_view person) {
    return answer_to("make_code { " + me(person) + " }").code().code();
  }
  v1::ServerFrame use(const std::string& code) {
    return answer_to("use_code { code: '" + code + "' }");
  }

 private:
  int seats_ = 0;
};

TEST_F(Remembered, PeopleKeepATagThatTellsThemApart) {
  Client& first = watch(meet("ann", "bob"));
  const std::string tag = first.player(v1::SEAT_X).tag();
  EXPECT_EQ(tag.size(), 5);
  EXPECT_NE(tag, first.player(v1::SEAT_O).tag());
  crash();
  Client& second = watch(meet("", "ann"));
  EXPECT_EQ(second.player(v1::SEAT_O).tag(), tag);
  EXPECT_FALSE(second.player(v1::SEAT_X).has_tag());
  EXPECT_EQ(answer_to("read_record { " + me("ann") + " }").record().tag(), tag);
}

TEST_F(Remembered, PeopleSeeTheirOwnMatchesAndTheirRecordAgainstAnOpponent) {
  const std::string won = meet("ann", "bob");
  const std::string secret = meet("ann", "cy", "14253", "private: true");
  const std::string lost = meet("bob", "ann");
  const std::string drawn = meet("ann", "bob", "123546879");
  const std::string alone = meet("ann", "ann");
  const std::string live = meet("ann", "bob", "1");
  crash();
  EXPECT_THAT(matches_of("ann"), ElementsAre(live, alone, drawn, lost, secret, won));
  EXPECT_THAT(matches_of("bob"), ElementsAre(live, drawn, lost, won));
  EXPECT_EQ(record_of("ann"), "2 1 1");
  EXPECT_EQ(record_of("ann", live), "1 1 1");
  EXPECT_EQ(record_of("bob", drawn), "1 0 1");
  EXPECT_EQ(record_of("bob", secret), "0 0 0") << "it is not one of his";
}

TEST_F(Remembered, MatchesGoWithHidingAndRetention) {
  const std::string hidden = meet("ann", "bob");
  const std::string kept = meet("ann", "bob");
  rule(ruling_to_hide(*parse_id(hidden)));
  EXPECT_THAT(matches_of("ann"), ElementsAre(kept));
  EXPECT_EQ(record_of("bob"), "0 0 1");
  server.store.remove_ended_before(kForEver, 9);
  EXPECT_THAT(server.store.read_items(ItemsInRange{"Played", "", "\xFF\xFF"}), IsEmpty());
}

TEST_F(Remembered, NothingIsStoredForAVisitOrACalledOffMatch) {
  EXPECT_THAT(matches_of("ann"), IsEmpty());
  EXPECT_EQ(record_of("ann"), "0 0 0");
  EXPECT_THAT(server.store.read_items(ItemsInScope{Item::Scope::kShared}), IsEmpty());
  Client& ann = host("ann", me("ann"));
  EXPECT_THAT(matches_of("ann"), ElementsAre(ann.match()));
  ann.ask("resign {}");
  EXPECT_THAT(matches_of("ann"), IsEmpty());
}

TEST_F(Remembered, NobodyIsWhileAnOlderNodeRuns) {
  start_in_format(Format::kVersion02);
  EXPECT_EQ(watch(meet("ann", "bob")).result(), "X (played)");
  EXPECT_THAT(matches_of("ann"), IsEmpty());
}

TEST_F(Remembered, ACodeWorksOnceForTenMinutesAndTheStoreHasNoSecret) {
  std::string code = make_code("ann");
  const std::string late = make_code("ann");
  for (const Item& item : server.store.read_items(ItemsInRange{"Handover", "", "\xFF\xFF"}))
    EXPECT_THAT(*item.value, Not(HasSubstr("ann")));
  crash(9min);
  std::erase(code, '-');
  EXPECT_EQ(use(lc2::to_lower(code)).secret().me(), "ann-------------");
  EXPECT_EQ(use(code).error().code(), v1::ERROR_CODE_UNKNOWN_CODE);
  pass(1min);
  EXPECT_EQ(use(late).error().code(), v1::ERROR_CODE_UNKNOWN_CODE);
  EXPECT_THAT(server.log(), Not(HasSubstr(late)));
}

TEST_F(Remembered, OnlyOneOfTwoWhoRaceForACodeGetsIt) {
  for (const bool has_store : {true, false}) {
    server.settings.has_store = has_store;
    const std::string request = "use_code { code: '" + make_code("ann") + "' }";
    Client& first = connect();
    Client& second = connect();
    first.post(request);
    second.send(request);
    EXPECT_NE(first.frames.back().has_secret(), second.frames.back().has_secret());
  }
}

}  // namespace
}  // namespace ttt::server
