#include <nlohmann/json.hpp>
#include <sstream>

#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"

namespace ttt::test {
namespace {

class InAPipe : public Programs {
 protected:
  void SetUp() override { start_server(); }
};

TEST_F(InAPipe, TwoPlayWhileOthersWatch) {
  Process& follower = pipe("", {"ttt", "watch"});
  await_true([&] { return metric("ttt_channels") == 1; });
  Process& host = pipe("1 z\r\n2 7\n", {"ttt", "host", "--game", "classic"});
  const std::string invite = host.await_err_line("invite: ");
  const std::string match = host.await_err_line("match: ");
  Process& spectator = pipe("", {"ttt", "watch", match});
  Process& guest = pipe("456", {"ttt", "join", lc2::to_lower(invite)});

  for (Process* each : {&host, &guest, &spectator, &follower}) {
    EXPECT_EQ(each->await_exit(), 0);
    EXPECT_EQ(each->out, classic_display("14z2576"));
  }
  EXPECT_EQ(host.err, "match: " + match + "\ninvite: " + invite + "\nseat: X\nlink: http://" +
                          http_address + "/#/join/" + invite + "\nresult: O (played)\n");
  EXPECT_EQ(guest.err, "match: " + match + "\nseat: O\nresult: O (played)\n");
  EXPECT_EQ(spectator.err, "match: " + match + "\nresult: O (played)\n");
  EXPECT_TRUE(std::filesystem::is_empty(directory.path("state/ttt/seats")));
  expect_failure({"ttt", "join", invite}, "already been used");
}

TEST_F(InAPipe, QuickPairingAndQuitting) {
  Process& first = pipe("5", {"ttt", "play"});
  EXPECT_EQ(first.await_err_line("seat: "), "X");
  EXPECT_EQ(pipe("q", {"ttt", "play"}).await_err_line("result: "), "X (quit)");
  EXPECT_EQ(first.await_exit(), 0);
}

TEST_F(InAPipe, ASeatWaitsForResumeAfterItsInputEndsOrItsClientIsKilled) {
  Process& host = pipe("1", {"ttt", "host"});
  Process& guest = start({"ttt", "join", host.await_err_line("invite: ")}).type("4");
  EXPECT_EQ(host.await_exit(), 3);
  EXPECT_THAT(guest.await_err_line("X is away"), HasSubstr("forfeits in 60 s"));
  guest.signal(SIGKILL);

  Process& undecided = pipe("", {"ttt", "resume"});
  EXPECT_EQ(undecided.await_exit(), 1);
  EXPECT_THAT(undecided.err, AllOf(HasSubstr("--seat X"), HasSubstr("--seat O")));

  Process& replaced = start({"ttt", "resume", "--seat", "x"});
  replaced.await_err_line("seat: ");
  Process& x = pipe("27", {"ttt", "resume", host.await_err_line("match: "), "--seat", "X"});
  EXPECT_EQ(replaced.await_exit(), 1);
  EXPECT_THAT(replaced.err, HasSubstr("resumed elsewhere"));
  Process& o = pipe("56", {"ttt", "resume", "--seat", "O"});
  for (Process* each : {&x, &o}) {
    EXPECT_EQ(each->await_exit(), 0);
    EXPECT_EQ(each->out, classic_display("142576"));
  }
  expect_failure({"ttt", "resume"}, "no seat to resume");
}

TEST_F(InAPipe, ResumeGoesToTheSeatsOwnServerAndPassesOverDeadSeats) {
  for (const char* dead : {"", "match: '0123456789ab' seat: 'X'"}) {
    directory.write("state/ttt/seats/9" + std::to_string(*dead) + ".seat",
                    "format: 1 token: '0123456789abcdef' servers: '" + address + "' " + dead);
  }
  Process& host = start({"ttt", "host"});
  const std::string invite = host.await_err_line("invite: ");
  host.signal(SIGKILL);
  address = http_address;  // What TTT_SERVER names.
  EXPECT_EQ(start({"ttt", "resume"}).await_err_line("invite: "), invite);
}

TEST_F(InAPipe, ASeatTakenByAUrlResumesWhateverTheUsualServerIs) {
  Process& host = start({"ttt", "host", "--server", "http://" + http_address + "/"});
  const std::string invite = host.await_err_line("invite: ");
  host.signal(SIGKILL);
  address = "https://" + http_address + "/";  // What TTT_SERVER names.
  EXPECT_EQ(start({"ttt", "resume"}).await_err_line("invite: "), invite);
}

TEST_F(InAPipe, SoloSurvivesARestartWithItsSeedAndReplays) {
  Process& first = pipe("nnnnnnnn", {"ttt", "solo"});
  EXPECT_EQ(first.await_exit(), 3);
  EXPECT_EQ(first.await_err_line("seat: "), "O");
  start_server();
  Process& second = pipe("pq", {"ttt", "resume"});
  EXPECT_EQ(second.await_exit(), 0);
  EXPECT_THAT(second.out, AllOf(StartsWith(first.out), HasSubstr("Level: perfect")));
  EXPECT_THAT(second.err, EndsWith("result: none (quit)\n"));
  EXPECT_EQ(output_of({"ttt", "replay", first.await_err_line("match: ")}), second.out);
}

TEST_F(InAPipe, AClockRunsOutOnceBothHaveMoved) {
  Process& host = start({"ttt", "host", "--clock", "0.2+0"}).type("1");
  Process& guest = start({"ttt", "join", host.await_err_line("invite: ")}).type("5");
  EXPECT_EQ(guest.await_err_line("result: "), "O (clock)");
  EXPECT_EQ(host.await_exit(), 0);
}

TEST_F(InAPipe, TheListHasLiveAndFinishedMatchesButNoPrivateOne) {
  const std::string finished = play_a_game({"--name", "\x1B[31mann"});
  const std::string live = start({"ttt", "host"}).await_err_line("match: ");
  start({"ttt", "host", "--private"}).await_err_line("match: ");

  const auto matches = nlohmann::json::parse(output_of({"ttt", "list", "--json"}))["matches"];
  ASSERT_EQ(matches.size(), 2);
  EXPECT_EQ(matches[0]["match"], live);
  EXPECT_EQ(matches[1]["x_name"], "?[31mann");
  EXPECT_EQ(matches[1]["outcome"]["result"], "RESULT_O");
  EXPECT_THAT(output_of({"ttt", "list", "--finished"}),
              AllOf(HasSubstr(finished), HasSubstr("O (played)"), Not(HasSubstr(live))));
}

TEST_F(InAPipe, AReplayIsTheDisplayAndExportsAsAsciicast) {
  const std::string file = directory.path("game.cast");
  EXPECT_EQ(output_of({"ttt", "replay", play_a_game(), "--cast", file}), classic_display("142576"));

  std::istringstream cast(lc2::read_file(file));
  std::string line;
  std::getline(cast, line);
  EXPECT_EQ(nlohmann::json::parse(line)["version"], 2);
  std::string shown;
  std::vector<double> times;
  while (std::getline(cast, line)) {
    const auto event = nlohmann::json::parse(line);
    times.push_back(event[0]);
    shown += event[2].get<std::string>();
  }
  std::erase(shown, '\r');
  EXPECT_EQ(shown, classic_display("142576"));
  EXPECT_EQ(times.size(), 7);
  EXPECT_TRUE(std::ranges::is_sorted(times));
}

TEST_F(InAPipe, EachFailureIsOneClearMessage) {
  expect_failure({"ttt", "watch", "0123456789ab"}, "no such match");
  expect_failure({"ttt", "join", "K7QX2M"}, "unknown or has expired");
  expect_failure({"ttt", "host", "--game", "chess"}, "it has: classic");
  expect_failure({"ttt", "host", "--name", std::string(33, 'a')}, "at most 32");
  expect_failure({"ttt", "host", "--clock", "soon"}, "60+2", 2);
  expect_failure({"ttt", "list", "--server", http_address}, "cannot connect");
  expect_failure({"ttt-server", "--listen", address, "--store", "none"}, "in use");
  expect_failure({"ttt-server", "--listen", "127.0.0.1:0", "--http", "off"},
                 "another server has it open");
  ASSERT_EQ(stop_server(SIGINT), 0);
  expect_failure({"ttt", "play"}, "start a server with 'ttt-server'");
  EXPECT_TRUE(std::filesystem::is_empty(directory.path("state/ttt/seats")));
}

}  // namespace
}  // namespace ttt::test
