#include <nlohmann/json.hpp>

#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"

namespace ttt::test {
namespace {

class Load : public Programs {
 protected:
  Process& start_load(Words flags) {
    flags.insert(flags.begin(), {"ttt-load", "--json"});
    return start(std::move(flags));
  }

  static nlohmann::json results_of(Process& load, int exit_code = 0) {
    EXPECT_EQ(load.await_exit(), exit_code) << load.err;
    return nlohmann::json::parse(load.out);
  }

  void await_moves(double more) const {
    const double wanted = metric("ttt_moves_total") + more;
    await_true([&] { return metric("ttt_moves_total") >= wanted; });
  }

  // Hosts a copy of classic with one change to its source.
  void add_variant(const std::string& name, const std::string& from, const std::string& to) const {
    std::filesystem::create_directories(directory.path("games"));
    std::filesystem::copy(TTT_SOURCE_DIR "/emu/programs/lib", directory.path("games/lib"));
    std::string source = lc2::read_file(TTT_SOURCE_DIR "/emu/programs/classic.asm");
    directory.write("games/" + name + ".ASM", source.replace(source.find(from), from.size(), to));
  }
};

TEST_F(Load, HoldsMatchesThenPlaysThemOutAcrossThreadsWithSpectatorsAndDrops) {
  start_server({"--threads", "4"});
  Process& load = start_load({"--matches", "60", "--hold", "0", "--spectators", "2", "--drop-rate",
                              "0.02", "--connections", "50"});
  const auto results = results_of(load);
  EXPECT_THAT(load.err, StartsWith("holding 60\n"));
  EXPECT_EQ(results["games"], 60);
  EXPECT_EQ(results["errors"], 0);
  EXPECT_GT(results["reconnections"], 0);
  EXPECT_GT(results["invalid_keys"], 0);
  EXPECT_EQ(results["moves"].get<int>() + results["invalid_keys"].get<int>(),
            metric("ttt_moves_total"));
}

TEST_F(Load, KeepsItsConnectionsAcrossGamesAndReportsAfterCtrlC) {
  start_server({"--store", "none"});
  const std::string report = directory.path("report.html");
  Process& load = start_load({"--matches", "5", "--duration", "600", "--think", "1", "--ramp",
                              "0.01", "--report", report});
  await_moves(500);
  load.signal(SIGINT);
  const auto results = results_of(load);
  EXPECT_GT(results["games"], 20);
  EXPECT_LE(results["latency_us"]["p50"], results["latency_us"]["max"]);
  EXPECT_EQ(metric("ttt_connections_total"), 10);
  await_true([&] { return metric("ttt_matches") == 0; });
  EXPECT_THAT(lc2::read_file(report), AllOf(HasSubstr("Latency by percentile"),
                                            Not(HasSubstr("src=")), Not(HasSubstr("href="))));
}

TEST_F(Load, AStoppedServerShowsInThePercentiles) {
  start_server({"--store", "none"});
  Process& load =
      start({"ttt-load", "--json", "--matches", "2", "--rate", "500", "--duration", "600"}, true);
  await_moves(10);
  server->signal(SIGSTOP);
  server->await_stop();
  // The progress line is the clock: eleven readings, 0.2 s apart, with nothing answered.
  for (int count = 0; count < 11; ++count) load.await_out(" 0 moves/s");
  server->signal(SIGCONT);
  await_moves(1000);
  load.signal(SIGINT);
  EXPECT_EQ(load.await_exit(), 0);
  // Timed from the actual send, only two moves in a thousand would have been slow.
  EXPECT_GT(nlohmann::json::parse("{" + load.await_out_line("{"))["latency_us"]["p99"], 1'800'000);
}

TEST_F(Load, OneWrongByteIsAnError) {
  add_variant("typo", "O - Which square? [1-9]", "O - Which square? [1-8]");
  directory.write("games/broken.asm", ".ORIG x3000\nBR NOWHERE\n.END");
  start_server({"--games", directory.path("games")});
  EXPECT_THAT(server->await_err_line("not hosting broken"), HasSubstr("broken.asm:2:4"));
  const auto results =
      results_of(start_load({"--matches", "3", "--hold", "0", "--game", "typo"}), 1);
  EXPECT_EQ(results["errors_by_cause"], nlohmann::json({{"wrong_byte", 3}}));
}

TEST_F(Load, MatchesLostWhileItStopsAreStillErrors) {
  start_server({"--store", "none"});
  Process& load = start_load({"--matches", "2", "--think", "600000", "--duration", "600"});
  await_true([&] { return metric("ttt_matches_started_total") == 2; });
  stop_server(SIGKILL);
  load.signal(SIGINT);
  start_server({"--store", "none"});
  EXPECT_EQ(results_of(load, 1)["errors"], 2);
}

TEST_F(Load, StopsAtOnceAtTheLimitOfFrames) {
  start_server({"--exempt", "none", "--max-frames-per-second", "5"});
  Process& load = start_load({"--matches", "10", "--connections", "1", "--duration", "600"});
  results_of(load, 1);
  EXPECT_THAT(load.err, HasSubstr("too_many_frames; add this machine to its --exempt"));
}

TEST_F(Load, NamesEachLimitThatItHitsWithTheRemedy) {
  start_server({"--max-matches", "2"});
  Process& load = start_load({"--matches", "3", "--hold", "0"});
  EXPECT_EQ(results_of(load, 1)["games"], 2);
  EXPECT_THAT(load.err, HasSubstr("raise its --max-matches"));

  Process limited({{"prlimit", "--nofile=100", std::string(TTT_BIN_DIR) + "/ttt-load", "--server",
                    address, "--matches", "100"}});
  EXPECT_EQ(limited.await_exit(), 1);
  EXPECT_THAT(limited.err, AllOf(HasSubstr("descriptors"), HasSubstr("--connections")));

  stop_server(SIGTERM);
  EXPECT_GT(results_of(start_load({"--matches", "1"}), 1)["errors_by_cause"]["connection"], 0);
}

}  // namespace
}  // namespace ttt::test
