// `ttt admin`, on one server and on a cluster.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "end_to_end/cluster_fixture.hpp"
#include "lc2/files.hpp"

namespace ttt::test {
namespace {

Words admin(const std::string& socket, Words words) {
  words.insert(words.begin(), {"ttt", "admin", "--socket", socket});
  return words;
}

v1::ErrorCode greeting_from(std::uint8_t host, const std::string& address) {
  return Socket(address, 0, host).send(kHello).next_frame().error().code();
}

class Operators : public Programs, public testing::WithParamInterface<bool> {
 protected:
  void start_operated() {
    start_server({"--admin", socket, "--store", GetParam() ? directory.path("s.db") : "none"});
  }

  std::string socket = directory.path("admin");
};

INSTANTIATE_TEST_SUITE_P(WithAStoreAndWithout, Operators, testing::Bool());

TEST_P(Operators, EndHideAndBan) {
  start_operated();
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(socket).permissions(), perms::owner_read | perms::owner_write);
  const std::string finished = play_a_game({"--name", "rude"});
  Process& host = start({"ttt", "host"});
  const std::string live = host.await_err_line("match: ");
  start({"ttt", "join", host.await_err_line("invite: ")}).await_err_line("seat: ");
  Socket abuser(address, 0, 9);
  abuser.open(fmt::format("watch {{ match: '{}' }}", live));

  const auto status = nlohmann::json::parse(output_of(admin(socket, {"status", "--json"})));
  EXPECT_EQ(status["counts"]["live_matches"], 1);
  EXPECT_EQ(status["busiest_addresses"][1]["address"], "127.0.0.9");
  EXPECT_THAT(output_of(admin(socket, {"status"})), HasSubstr("live matches: 1\n"));

  EXPECT_EQ(output_of(admin(socket, {"ban", "127.0.0.9/29"})), "banned 127.0.0.8/29 for ever\n");
  abuser.await([&] { return abuser.inbox.last_error.code() == v1::ERROR_CODE_BANNED; });
  EXPECT_THAT(output_of(admin(socket, {"ban", "2001:db8::1", "--for", "1h"})),
              HasSubstr("/64 until 2"));
  EXPECT_EQ(output_of(admin(socket, {"hide", finished})), "hid " + finished + '\n');
  EXPECT_EQ(output_of(admin(socket, {"end", live})), "ended " + live + '\n');
  EXPECT_EQ(host.await_err_line("result: "), "none (abandoned)");
  EXPECT_THAT(host.err, HasSubstr("operator ended it"));
  server->await_err_line("the operator ended match " + live);

  if (GetParam()) start_operated();  // After a kill, which leaves the socket behind.
  EXPECT_THAT(output_of({"ttt", "list"}), AllOf(HasSubstr(live), Not(HasSubstr(finished))));
  EXPECT_EQ(Socket(address)
                .open(fmt::format("watch {{ match: '{}' }}", finished))
                .inbox.player(v1::SEAT_X)
                .name(),
            "");
  EXPECT_EQ(greeting_from(15, address), v1::ERROR_CODE_BANNED);
  EXPECT_THAT(output_of(admin(socket, {"bans"})),
              StartsWith("127.0.0.8/29 for ever\n2001:db8::/64 until"));
  expect_failure(admin(socket, {"unban", "127.0.0.9"}), "no ban on exactly 127.0.0.9");
  output_of(admin(socket, {"unban", "127.0.0.8/29"}));
  EXPECT_EQ(greeting_from(15, address), v1::ERROR_CODE_UNSPECIFIED);

  expect_failure(admin(socket, {"end", live}), "already over");
  expect_failure(admin(socket, {"hide", "zzzzzzzzzzzz"}), "no such match");
  expect_failure(admin(socket, {"ban", "everyone"}), "not a network", 2);
  expect_failure(admin(socket, {"ban", "10.0.0.0/8", "--for", "soon"}), "soon", 2);
  expect_failure({"ttt-server", "--admin", socket, "--listen", "127.0.0.1:0", "--http", "off",
                  "--store", "none", "--log-level", "off"},
                 "another server");
  stop_server(SIGTERM);
  expect_failure(admin(socket, {"status"}), "must be running with --admin");
}

TEST_P(Operators, HidingCoversTheWholeSeries) {
  start_operated();
  Socket ann(address);
  Socket bob(address);
  ann.open("host { " + as("ann") + " }");
  bob.open("join { " + as("bob") + " invite: '" + ann.inbox.view().opened.invite() + "' }");
  std::vector series{ann.inbox.view().opened.match()};
  while (series.size() < 3) {
    ann.send("channel: 1 resign {}").await([&] { return ann.inbox.view().state.has_outcome(); });
    for (Socket* each : {&ann, &bob}) each->send("channel: 1 rematch {}");
    ann.await([&] { return !ann.inbox.view().state.rematch().empty(); });
    series.push_back(ann.inbox.view().state.rematch());
    for (const auto& [each, name] : {std::pair{&ann, "ann"}, {&bob, "bob"}}) {
      each->send(
          fmt::format("channel: 1 resume {{ token: '{:~<16}' match: '{}' }}", name, series.back()));
      each->await([&, player = each] {
        const View& view = player->inbox.view();
        return view.opened.match() == series.back() && view.state.phase() == v1::PHASE_PLAYING;
      });
    }
  }
  EXPECT_EQ(output_of(admin(socket, {"hide", series[1]})),
            fmt::format("hid {}\nhid {}\nhid {}\n", series[1], series[0], series[2]));
  EXPECT_THAT(output_of({"ttt", "list"}), Not(HasSubstr("ann")));
}

TEST_F(Cluster, RulingsHoldOnEveryNode) {
  start_nodes();
  const std::string socket = directory.path("admin");
  const std::string finished = play_a_game({"--name", "rude"});
  Process& player = start({"ttt", "solo"});
  const std::string live = player.await_err_line("match: ");
  Node operated;
  operated.launch(database.url(), {"--admin", socket, "--lease", "4s"});
  operated.await_ready();

  output_of(admin(socket, {"ban", "127.0.0.9"}));
  output_of(admin(socket, {"hide", finished}));
  output_of(admin(socket, {"end", live}));
  EXPECT_EQ(player.await_err_line("result: "), "none (abandoned)");
  EXPECT_EQ(nlohmann::json::parse(output_of(admin(socket, {"status", "--json"})))["nodes"].size(),
            4);
  operated.process.reset();
  launch(nodes[0]);
  nodes[0].await_ready();
  await_whole();
  for (const Node& node : nodes) {
    await_true([&] { return greeting_from(9, node.address) == v1::ERROR_CODE_BANNED; });
  }
  for (const Node& node : nodes) {
    EXPECT_THAT(output_of({"ttt", "list", "--server", node.address}), Not(HasSubstr(finished)));
    EXPECT_EQ(Socket(node.address)
                  .open(fmt::format("watch {{ match: '{}' }}", finished))
                  .inbox.player(v1::SEAT_X)
                  .name(),
              "");
  }
}

TEST_F(Cluster, RulingsAreImported) {
  const std::string socket = directory.path("admin");
  start_server({"--admin", socket, "--store", directory.path("s.db")});
  output_of(admin(socket, {"ban", "127.0.0.9"}));
  stop_server(SIGTERM);
  output_of({"ttt-server", "--store", database.url(), "--import", directory.path("s.db")});
  start_nodes();
  EXPECT_EQ(greeting_from(9, nodes[0].address), v1::ERROR_CODE_BANNED);
}

}  // namespace
}  // namespace ttt::test
