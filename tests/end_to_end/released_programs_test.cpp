// Each release's programs beside today's. `./dev test --full` builds them, each in a checkout named
// for its commit, and names the folder of those in TTT_RELEASED.
#include <nlohmann/json.hpp>

#include "end_to_end/cluster_fixture.hpp"
#include "lc2/files.hpp"

namespace ttt::test {
namespace {

constexpr const char* kVersion01 = "3432f30";
constexpr const char* kVersion02 = "eff4b64";

class Released : public Cluster, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("TTT_RELEASED");
    if (folder == nullptr) GTEST_SKIP() << "TTT_RELEASED is not set";
    checkout = folder + ('/' + GetParam());
    old_bin = checkout + "/build/bin";
  }

  void expect_every_command_to_work() {
    const std::string match = play_a_game({"--name", "ann"});
    EXPECT_EQ(output_of({"ttt", "replay", match}), classic_display("142576"));
    EXPECT_THAT(output_of({"ttt", "replay", match, "--cast", "-"}), HasSubstr("O wins!"));
    EXPECT_THAT(output_of({"ttt", "list"}), HasSubstr(match));
    EXPECT_THAT(output_of({"ttt", "games"}), HasSubstr("solo"));
    expect_failure({"ttt", "join", "AAAAAA"}, "unknown or has expired");
    EXPECT_EQ(pipe("5", {"ttt", "solo"}).await_exit(), 3);
    EXPECT_EQ(pipe("q", {"ttt", "resume"}).await_err_line("result: "), "none (quit)");
    output_of({"ttt-load", "--matches", "20", "--spectators", "1", "--drop-rate", "0.05",
               "--duration", "2"});
  }

  std::string checkout;
  std::string old_bin;
};

INSTANTIATE_TEST_SUITE_P(Each, Released, testing::Values(kVersion01, kVersion02),
                         [](const auto& each) { return each.param; });

TEST_P(Released, ItsClientsWorkWithThisServer) {
  directory.write("games/nim.game", "seats { name: 'X' }");
  run({old_bin + "/lc2", "asm", checkout + "/docs/examples/nim.asm", "-o",
       directory.path("games/nim.obj")});
  start_server({"--games", directory.path("games")});
  bin = old_bin;
  EXPECT_THAT(output_of({"ttt", "games"}), HasSubstr("nim"));
  expect_every_command_to_work();
}

TEST_P(Released, TheseClientsWorkWithItsServer) {
  bin = old_bin;
  start_server();
  bin = TTT_BIN_DIR;
  expect_every_command_to_work();
}

TEST_P(Released, AProgramWrittenForItsHeadersBuildsAndPlays) {
  const std::string old_prefix = directory.path("old");
  run({"cmake", "--install", checkout + "/build", "--prefix", old_prefix});
  run({"cmake", "--install", std::string(TTT_BIN_DIR) + "/..", "--prefix", directory.path("new")});
  std::string includes;
  for (const auto& file : std::filesystem::recursive_directory_iterator(old_prefix + "/include")) {
    const std::string header = relative(file.path(), old_prefix + "/include");
    if (file.is_regular_file()) includes += " -include " + directory.path("new/include/" + header);
  }
  directory.write("bot/CMakeLists.txt",
                  lc2::read_file(checkout + "/docs/examples/bot/CMakeLists.txt") +
                      "target_compile_options(bot PRIVATE \"SHELL:" + includes + "\")\n");
  directory.write("bot/bot.cpp", lc2::read_file(checkout + "/docs/examples/bot/bot.cpp"));
  run({"cmake", "-GNinja", "-S", directory.path("bot"), "-B", directory.path("bot"),
       "-DCMAKE_PREFIX_PATH=" + directory.path("new"),
       std::string("-DBoost_DIR=") + TTT_BOOST_DIR});
  run({"cmake", "--build", directory.path("bot")});

  start_server();
  pipe("1 2 9 8 4 6 7", {"ttt", "play"}).await_err_line("seat: ");
  EXPECT_EQ(run({directory.path("bot/bot"), address}), "result: O\n");
}

using ReleasedLongAgo = Released;
INSTANTIATE_TEST_SUITE_P(Each, ReleasedLongAgo, testing::Values(kVersion01));

TEST_P(ReleasedLongAgo, ItsNodesMustBeStoppedFirstAndThenItsMatchesGoOn) {
  nodes[0].bin = old_bin;
  launch(nodes[0]);
  nodes[0].await_ready();
  address = nodes[0].address;
  Process& host = start({"ttt", "host"}).type("1");
  Process& guest = start({"ttt", "join", host.await_err_line("invite: ")}).type("4");
  host.await_out(classic_display("14"));
  expect_failure(
      {"ttt-server", "--listen", "127.0.0.1:0", "--http", "off", "--store", database.url()},
      "stop all of those first");

  nodes[0].process->signal(SIGTERM);
  EXPECT_EQ(nodes[0].process->await_exit(), 0);
  nodes[0].bin = Node().bin;
  launch(nodes[0]);
  host.type("27");
  EXPECT_EQ(guest.type("56").await_err_line("result: "), "O (played)");
}

using ReleasedLast = Released;
INSTANTIATE_TEST_SUITE_P(Each, ReleasedLast, testing::Values(kVersion02));

TEST_P(ReleasedLast, RulingsMadeOnEitherReleaseHoldOnBoth) {
  const std::span pair = std::span(nodes).first(2);
  nodes[0].bin = old_bin;
  for (Node& node : pair) {
    flags = {"--admin", directory.path(std::to_string(&node - nodes.data()))};
    launch(node);
    node.await_ready();
  }
  for (const Node& node : pair) await_true([&] { return node.metric("ttt_nodes_linked") == 2; });
  address = nodes[0].address;
  for (const int at : {0, 1}) {
    const auto order = [&](const char* command, const std::string& subject) {
      return output_of(
          {"ttt", "admin", "--socket", directory.path(std::to_string(at)), command, subject});
    };
    const std::string finished = play_a_game({"--name", "rude"});
    Process& player = start({"ttt", "solo"});
    order("ban", fmt::format("127.0.0.{}", 8 + at));
    order("hide", finished);
    order("end", player.await_err_line("match: "));
    EXPECT_EQ(player.await_err_line("result: "), "none (abandoned)");
    for (const Node& node : pair) {
      await_true([&] {
        return Socket(node.address, 0, static_cast<std::uint8_t>(8 + at))
                   .send(kHello)
                   .next_frame()
                   .error()
                   .code() == v1::ERROR_CODE_BANNED;
      });
      EXPECT_THAT(output_of({"ttt", "list", "--server", node.address}), Not(HasSubstr("rude")));
    }
  }
}

TEST_P(ReleasedLast, ARollingUpgradeCarriesACheckedLoad) {
  const std::string newer_store = directory.path("s.db");
  start_server({"--store", newer_store});
  play_a_game();
  stop_server(SIGTERM);

  const std::span pair = std::span(nodes).first(2);
  const auto play_on = [&] {
    for (const Node& node : pair) await_true([&] { return node.metric("ttt_nodes_linked") == 2; });
    for (const Node& node : pair) {
      const double wanted = node.metric("ttt_updates_relayed_total") + 200;
      await_true([&] { return node.metric("ttt_updates_relayed_total") >= wanted; });
    }
  };
  for (Node& node : pair) {
    node.bin = old_bin;
    launch(node);
    node.await_ready();
  }
  address = nodes[0].address + ',' + nodes[1].address;
  const Words words{"ttt-load",    "--json", "--matches", "30", "--spectators", "1",
                    "--drop-rate", "0.02",   "--think",   "10", "--duration",   "1800"};
  Process& new_load = start(words);
  bin = old_bin;
  Process& old_load = start(words);
  bin = TTT_BIN_DIR;
  play_on();

  for (Node& node : pair) {
    node.process->signal(SIGTERM);
    EXPECT_EQ(node.process->await_exit(), 0) << node.process->err;
    node.bin = TTT_BIN_DIR;
    launch(node);
    node.await_ready();
    play_on();
    if (&node == pair.data()) {
      EXPECT_EQ(database.count("SELECT format FROM ttt_cluster"), 2);
      expect_failure({"ttt-server", "--store", database.url(), "--import", newer_store},
                     "every node");
    } else {
      await_true([&] { return database.count("SELECT format FROM ttt_cluster") == 3; });
    }
    // Whichever node has the match, one of these crosses to it.
    const std::string match = play_a_game();
    for (const Node& through : pair) {
      EXPECT_THAT(output_of({"ttt", "replay", match, "--cast", "-", "--server", through.address}),
                  HasSubstr("O wins!"));
    }
  }
  for (Process* load : {&old_load, &new_load}) {
    load->signal(SIGINT);
    EXPECT_EQ(load->await_exit(), 0) << load->out << load->err;
    EXPECT_GT(nlohmann::json::parse(load->out)["games"], 30);
  }
}

}  // namespace
}  // namespace ttt::test
