#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"

namespace ttt::test {
namespace {

using Operating = Programs;

TEST_F(Operating, HealthAndMetricsAreServed) {
  start_server();
  play_a_game();
  EXPECT_THAT(http_get(http_address, "/healthz"), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(http_get(http_address, "/readyz?verbose"), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(http_get(http_address, "/other"), StartsWith("HTTP/1.1 404"));
  EXPECT_THAT(Socket(http_address).send_bytes("nonsense\r\n\r\n").read_to_end(),
              StartsWith("HTTP/1.1 400"));
  EXPECT_EQ(metric("ttt_moves_total"), 6);
  EXPECT_EQ(metric("ttt_move_latency_seconds_count"), 6);
  EXPECT_EQ(metric(R"(ttt_matches_ended_total{reason="played"})"), 1);
  EXPECT_GT(metric("ttt_guest_instructions_total"), 6000);
  EXPECT_GE(metric("ttt_commit_seconds_count"), 8);
}

TEST_F(Operating, EveryFlagAndMetricIsInTheManual) {
  start_server();
  const std::string manual = lc2::read_file(TTT_SOURCE_DIR "/docs/operating.md") +
                             lc2::read_file(TTT_SOURCE_DIR "/docs/limits.md");
  std::istringstream words(output_of({"ttt-server", "--help"}) +
                           http_get(http_address, "/metrics"));
  int checked = 0;
  for (std::string previous, word; words >> word; previous = word) {
    if (previous != "TYPE" && (!word.starts_with("--") || word == "--version")) continue;
    EXPECT_NE(manual.find(word), std::string::npos) << word;
    ++checked;
  }
  EXPECT_GT(checked, 50);
}

TEST_F(Operating, AFlagBeatsTheEnvironmentWhichBeatsTheFile) {
  const std::string file = directory.write(
      "ttt.toml",
      "\xEF\xBB\xBF# caf\xE9\r\nheartbeat\xC2\xA0= \"7s\"\r\nmax_name_length = 2\r\n"
      "max-matches = 1\r\nexempt = [\"10.0.0.0/8\", \"::1\"]\r\nproxy-protocol = false");
  environment.insert(environment.end(),
                     {"TTT_MAX_NAME_LENGTH=3", "TTT_MAX_MATCHES=1", "TTT_CONFIG=" + file});
  start_server({"--max-matches", "2"});
  EXPECT_EQ(Socket(address).send(kHello).next_frame().welcome().heartbeat_ms(), 7000);
  expect_failure({"ttt", "host", "--name", "four"}, "at most 3");
  for (int count = 0; count < 2; ++count) {
    start({"ttt", "host", "--name", "ann"}).await_err_line("invite: ");
  }
  expect_failure({"ttt", "host", "--name", "ann"}, "limit of matches");
}

TEST_F(Operating, AVariableMayBeAListAndIsRefusedIfWrong) {
  environment.emplace_back("TTT_METRICS_FROM=192.0.2.0/24,198.51.100.7");
  start_server();
  EXPECT_THAT(http_get(http_address, "/metrics"), StartsWith("HTTP/1.1 403"));
  environment.emplace_back("TTT_MAX_MATCHES=many");
  expect_failure({"ttt-server"}, "--max-matches: 'many' is not a whole number", 2);
  address = "127.0.0.1:1,no such host";
  expect_failure({"ttt-load", "--matches", "1"}, "'no such host' is not HOST:PORT", 2);
}

// The manual pages and completions are made from it.
TEST_F(Operating, HelpHasOneLayoutWhateverTheLibrarysVersion) {
  EXPECT_THAT(output_of({"lc2", "dis", "--help"}), R"(Print source that assembles to the same words
Usage: lc2 dis [OPTIONS] PROGRAM

Positionals:
  PROGRAM TEXT REQUIRED       What to disassemble

Options:
  -h,--help                   Print this help message and exit
  --version                   Display program version information and exit

Example:
  lc2 dis game.obj > game.asm
)");
  EXPECT_THAT(output_of({"ttt-server", "--help"}),
              HasSubstr("\nLimits:\n  --max-connections N=100000 (Env:TTT_MAX_CONNECTIONS)\n" +
                        std::string(30, ' ') + "Connections in all\n"));
}

TEST_F(Operating, AWrongSettingIsNamedWithItsLine) {
  const auto with = [&](const char* text) {
    return Words{"ttt-server", "--config", directory.write("c.toml", text)};
  };
  expect_failure(with("\nmax-matchs = 1"),
                 "c.toml:2: unknown key 'max-matchs'; did you mean 'max-matches'?");
  expect_failure(with("grace = 'soon'"), "c.toml:1: --grace: 'soon' is not a time");
  expect_failure(with("max-matches = -1"), "whole number");
  expect_failure(with("listen = nowhere"), "c.toml:1:");
  expect_failure(with("backup = 'copy.db'"), "unknown key 'backup'");
  expect_failure({"ttt-server", "--tls-cert", "c.pem"}, "go together", 2);
  expect_failure({"ttt-server", "--store", directory.path("c.toml")}, "not a ttt store");
}

TEST_F(Operating, JsonLogsParseAndHoldNoSecret) {
  start_server({"--log-format", "json"});
  Process& host = pipe("q", {"ttt", "host", "--name", R"(a"b\)"});
  const std::string invite = host.await_err_line("invite: ");
  output_of({"ttt", "join", invite});
  server->await_err_line("ended");
  std::istringstream log(server->err);
  std::string messages;
  for (std::string line; std::getline(log, line);) {
    messages += nlohmann::json::parse(line)["message"].get<std::string>();
  }
  EXPECT_THAT(messages, AllOf(HasSubstr(R"(x="a\"b\\")"), Not(HasSubstr(invite))));
}

TEST_F(Operating, DuringTheDrainDelayReadinessFailsAndPlayGoesOn) {
  start_server({"--drain-delay", "1h"});
  server->signal(SIGTERM);
  server->await_err_line("stopping");
  EXPECT_THAT(http_get(http_address, "/readyz"), StartsWith("HTTP/1.1 503"));
  play_a_game();
  stop_server(SIGKILL);
}

TEST_F(Operating, SigtermSendsClientsToTheNextServer) {
  start_server({"--drain-delay", "100ms"});
  Process& host = pipe("127", {"ttt", "host"});
  Process& guest = start({"ttt", "join", host.await_err_line("invite: ")}).type("4");
  guest.await_out(classic_display("142"));
  server->signal(SIGTERM);
  EXPECT_EQ(server->await_exit(), 0);
  EXPECT_THAT(guest.await_err_line("the server is stopping"), EndsWith("reconnecting"));

  start_server();
  EXPECT_EQ(guest.type("56").await_exit(), 0);
  EXPECT_EQ(guest.out, classic_display("142576"));
}

TEST_F(Operating, ABackupOfARunningServerRestores) {
  start_server();
  const std::string finished = play_a_game();
  Process& host = pipe("q", {"ttt", "host"});
  const std::string invite = host.await_err_line("invite: ");
  const std::string copy = directory.path("copy.db");
  output_of({"ttt-server", "--backup", copy});
  expect_failure({"ttt-server", "--backup", copy}, "File exists");

  stop_server(SIGKILL);
  start_server({"--store", copy});
  EXPECT_EQ(output_of({"ttt", "replay", finished}), classic_display("142576"));
  EXPECT_EQ(output_of({"ttt", "join", invite}), classic_display("q"));
}

TEST_F(Operating, RetentionRemovesOnlyFinishedMatches) {
  start_server({"--retention", "50ms"});
  const std::string live = start({"ttt", "host"}).await_err_line("match: ");
  const std::string finished = play_a_game();
  await_true([&] { return output_of({"ttt", "list"}).find(finished) == std::string::npos; });
  EXPECT_THAT(output_of({"ttt", "list"}), HasSubstr(live));
}

}  // namespace
}  // namespace ttt::test
