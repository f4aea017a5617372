// `ttt me` and `ttt event`, on one server and on a cluster.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "end_to_end/cluster_fixture.hpp"

namespace ttt::test {
namespace {

using Json = nlohmann::json;

// Each person has a state folder of their own.
template <typename Fixture>
class WithPeople : public Fixture {
 protected:
  void become(const std::string& person) {
    this->environment.front() = "XDG_STATE_HOME=" + this->directory.path(person);
  }

  std::string create(Words words) {
    words.insert(words.begin(), {"ttt", "event", "create"});
    Process& made = this->start(words);
    EXPECT_EQ(made.await_exit(), 0) << made.err;
    return made.await_out_line("event: ");
  }

  Process& enter_bot(const std::string& event, const std::string& name) {
    Process& bot = this->start({"ttt", "event", "join", event, "--name", name, "--player", "easy"});
    EXPECT_EQ(bot.await_err_line("joined: "), event);
    return bot;
  }

  Json read(const std::string& what, const std::string& event) {
    return Json::parse(this->output_of({"ttt", "event", what, event, "--json"}));
  }

  // Returns how many games there were.
  std::size_t expect_standings_to_follow_from_games(const std::string& event) {
    std::map<std::string, int> counted;
    const Json games = read("games", event)["games"];
    for (const Json& game : games) {
      counted[game["x_tag"]] += game["x_points"].get<int>();
      counted[game["o_tag"]] += game["o_points"].get<int>();
    }
    const Json standings = read("standings", event);
    EXPECT_TRUE(standings["finished"].get<bool>());
    for (const Json& row : standings["standings"])
      EXPECT_EQ(row["points"], counted[row["tag"]]) << row;
    return games.size();
  }
};

using Club = WithPeople<Programs>;
using ClusterClub = WithPeople<Cluster>;

TEST_F(Club, APersonIsRememberedAtOneAddressAndCanBeCarriedToAnother) {
  start_server({"--store", directory.path("s.db")});
  EXPECT_EQ(output_of({"ttt", "me"}), "");
  EXPECT_FALSE(std::filesystem::exists(directory.path("state/ttt/people")));
  Process& host = pipe("1 2 3", {"ttt", "host", "--private", "--name", "=Sam"});
  const std::string invite = host.await_err_line("invite: ");
  become("bob");
  EXPECT_EQ(pipe("4 5", {"ttt", "join", invite}).await_exit(), 0);
  const std::string bob = output_of({"ttt", "me"});
  EXPECT_THAT(bob, HasSubstr("record: 0 won, 0 drawn, 1 lost"));
  EXPECT_THAT(output_of({"ttt", "list", "--mine", "--csv"}), HasSubstr(",\"'=Sam\","));
  EXPECT_EQ(output_of({"ttt", "me", "--server", "http://" + http_address}), "");

  const std::string link = start({"ttt", "me", "--link"}).await_out_line("link: ");
  become("state");
  Process& declined = pipe("n\n", {"ttt", "me", "--server", address, "--use", link});
  EXPECT_EQ(declined.await_exit(), 1);
  EXPECT_THAT(declined.err, HasSubstr("replaces who you are"));
  EXPECT_EQ(output_of({"ttt", "me", "--server", address, "--use", link, "--yes"}), bob);
  expect_failure({"ttt", "me", "--server", address, "--use", link, "--yes"}, "used");
  output_of({"ttt", "me", "--forget"});
  EXPECT_EQ(Json::parse(output_of({"ttt", "list", "--mine", "--json"}))["matches"].size(), 0);
}

TEST_F(Club, ATeacherEntersAFolderAndGetsATable) {
  start_server({"--store", "none", "--uploads"});
  const std::string starter = output_of({"lc2", "starter", "--player"});
  for (const std::string student : {"ann", "bob", "cy"}) {
    std::filesystem::create_directories(directory.path("class/" + student));
    directory.write("class/" + student + "/player.asm", student == "cy" ? "NONSENSE" : starter);
  }
  const std::string event = create({"--round-robin", "--title", "Week 9"});
  Process& entering = start({"ttt", "event", "enter", event, directory.path("class"), "hard"});
  EXPECT_EQ(entering.await_exit(), 1);
  EXPECT_THAT(entering.err, HasSubstr("1 of 4 players were not entered"));
  become("bob");
  expect_failure({"ttt", "event", "start", event}, "organiser");
  become("state");
  output_of({"ttt", "event", "start", event});
  EXPECT_THAT(output_of({"ttt", "event", "watch", event}), HasSubstr("1     LC-2 hard [bot]"));
  EXPECT_EQ(expect_standings_to_follow_from_games(event), 6);
  EXPECT_THAT(output_of({"ttt", "event", "standings", event, "--csv"}), HasSubstr("2,\"ann\","));
  EXPECT_THAT(output_of({"ttt", "event", "list"}), HasSubstr("Week 9"));
}

TEST_F(Club, AnArenaSurvivesAKillAndTheOperatorEndsIt) {
  const Words flags{"--store", directory.path("s.db"), "--admin", directory.path("admin")};
  start_server(flags);
  const std::string event = create({"--arena", "10m"});
  std::vector<Process*> bots;
  for (const char* name : {"a", "b", "c", "d", "e"}) bots.push_back(&enter_bot(event, name));
  output_of({"ttt", "event", "start", event});
  bots.front()->await_err_line("result: ");
  stop_server(SIGKILL);
  start_server(flags);
  const std::size_t before = read("games", event)["games"].size();
  await_true([&] { return read("games", event)["games"].size() >= before + 10; });
  EXPECT_EQ(output_of({"ttt", "admin", "--socket", directory.path("admin"), "end", event}),
            "ended " + event + "\n");
  for (Process* bot : bots) EXPECT_EQ(bot->await_exit(), 0) << bot->err;
  EXPECT_GE(expect_standings_to_follow_from_games(event), before + 10);
}

TEST_F(ClusterClub, ARoundRobinOutlastsItsNodeWithEntrantsOnEveryNode) {
  start_nodes({"--uploads"});
  await_whole();
  const std::string all = address;
  const std::string event = create({"--round-robin"});
  std::vector<Process*> bots;
  for (std::size_t at = 0; at < 4; ++at) {
    address = nodes[at % 3].address + ',' + nodes[(at + 1) % 3].address;
    bots.push_back(&enter_bot(event, std::to_string(at)));
  }
  // The same list in another order is the same address, so the organiser is known there.
  address = fmt::format("{},{},{}", nodes[1].address, nodes[2].address, nodes[0].address);
  directory.write("mine.asm", output_of({"lc2", "starter", "--player"}));
  output_of({"ttt", "event", "enter", event, directory.path("mine.asm")});
  output_of({"ttt", "event", "start", event});
  bots.front()->await_err_line("result: ");
  nodes[0].process->signal(SIGKILL);
  nodes[0].process.reset();
  for (Process* bot : bots) EXPECT_EQ(bot->await_exit(), 0) << bot->err;
  address = all;
  EXPECT_EQ(expect_standings_to_follow_from_games(event), 20);
}

TEST_F(Club, AVisitorOverSshIsRememberedByACode) {
  start_server({"--store", "none"});
  play_a_game();
  const std::string code = start({"ttt", "me", "--link"}).await_out_line("code: ");
  const std::string event = create({"--arena", "10m"});
  const auto visit = [&](const std::string& command) -> Process& {
    environment.insert(environment.begin(), "SSH_ORIGINAL_COMMAND=" + command);
    environment.emplace_back("SSH_CONNECTION=192.0.2.7 50000 192.0.2.1 22");
    Process& door =
        start({"ttt", "ssh-door", "--server", "http://" + http_address, "--as", "play@host"});
    environment.erase(environment.begin());
    return door;
  };
  Process& first = visit("use " + code);
  const std::string tag = first.await_out_line("tag: ");
  const std::string secret = first.await_out_line("play@host use ");
  EXPECT_EQ(visit("use " + secret + " event join " + event).await_err_line("joined: "), event);
  EXPECT_EQ(read("standings", event)["standings"][0]["tag"], tag);
  EXPECT_EQ(visit("event start " + event).await_exit(), 2);
}

}  // namespace
}  // namespace ttt::test
