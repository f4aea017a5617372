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

TEST_F(Load, ARunThatIsCutShortPassesNoGateEvenWhenMerged) {
  start_server({"--store", "none"});
  Process& load = start_load({"--matches", "2", "--duration", "600", "--require", "p99<1m"});
  await_moves(100);
  load.signal(SIGTERM);
  EXPECT_EQ(results_of(load, 1)["requirements"][0]["met"], false);
  const std::string file = directory.write("cut.json", load.out);
  for (const Words& words : {Words{"ttt-load", "merge", file},
                             Words{"ttt-load", "compare", file, file, "--require", "p99<+10%"}}) {
    Process& later = start(words);
    EXPECT_EQ(later.await_exit(), 1);
    EXPECT_THAT(later.err, HasSubstr("cut short"));
  }
}

TEST_F(Load, PlaysLikePeopleAndTimesEachThingApart) {
  start_server({"--threads", "2"});
  const std::string file = directory.write(
      "mix.toml",
      "scenario = 'people'\nthink = '20ms'\nwarm_up = 0\ndrop-rate = 0.05\nvisitors = 9\n");
  Process& load =
      start_load({"--config", file, "--matches", "40", "--duration", "600", "--visitors", "1",
                  "--threads", "2", "--computer", "0.1", "--level", "easy", "--entrants", "6"});
  const auto has = [&](const Words& command, const std::string& text) {
    return output_of(command).find(text) != std::string::npos;
  };
  await_moves(3000);
  await_true([&] {
    return has({"ttt", "list", "--finished", "--search", "easy", "--json"}, "REASON_PLAYED");
  });
  load.signal(SIGINT);
  const auto results = results_of(load);
  EXPECT_EQ(results["transport"], "80% WebSocket, 20% TCP");
  EXPECT_EQ(results["server_version"], results["version"]);
  EXPECT_EQ(results["settings"]["think_ms"], 20);
  EXPECT_EQ(results["settings"]["visitors"], 1);
  EXPECT_EQ(results["settings"]["rematches"], 0.4);
  for (const char* kind : {"move", "spectator", "connect", "open", "resume", "list"})
    EXPECT_GT(results["latencies_us"].at(kind).at("p95"), 0) << kind;

  const std::string report = directory.write("people.json", load.out);
  EXPECT_EQ(
      nlohmann::json::parse(output_of({"ttt-load", "merge", report, "--json"}))["other_histograms"],
      results["other_histograms"]);
  expect_failure({"ttt-load", "--config", directory.write("bad.toml", "\nthinks = 3")},
                 "bad.toml:2: unknown key 'thinks'; did you mean 'think'?");
}

TEST_F(Load, ASearchNamesTheServersLimitAndSharesSocketsPastItsDescriptors) {
  start_server({"--store", "none", "--max-matches", "50"});
  const std::string report = directory.path("capacity.html");
  Process search({{"prlimit", "--nofile=64", bin + "/ttt-load", "--server", address, "--json",
                   "--find-matches", "--duration", "200ms", "--matches", "320", "--require",
                   "p99<1m", "--report", report}});
  const auto results = results_of(search);
  EXPECT_THAT(results["max_matches"].get<int>(), AllOf(testing::Ge(40), testing::Le(50)));
  EXPECT_EQ(results["gave_out"], "server_limit");
  EXPECT_THAT(results["verdict"].get<std::string>(), HasSubstr("raise its --max-matches"));
  EXPECT_EQ(results["steps"][0]["matches"], 40);
  EXPECT_EQ(results["steps"][1]["held"], false);
  EXPECT_EQ(results["shared_sockets"], true);
  EXPECT_THAT(lc2::read_file(report),
              AllOf(HasSubstr("Latency against load"), HasSubstr("want of descriptors")));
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

TEST_F(Load, GoesThroughThePagesAddressOnSeveralThreads) {
  start_server();
  Process& load = start_load({"--server", "http://" + http_address, "--matches", "21", "--threads",
                              "2", "--hold", "1ms", "--spectators", "1", "--drop-rate", "0.02",
                              "--metrics", "http://" + http_address + "/metrics"});
  const auto results = results_of(load);
  EXPECT_THAT(load.err, StartsWith("holding 21\n"));
  EXPECT_EQ(results["games"], 21);
  EXPECT_EQ(results["moves"].get<int>() + results["invalid_keys"].get<int>(),
            metric("ttt_moves_total"));
  for (const char* figure : {"server_cpu_us_per_move", "server_memory_bytes", "server_commit_us"}) {
    EXPECT_GT(results[figure].get<double>(), 0) << figure;
  }
  expect_failure({"ttt-load", "--matches", "1", "--metrics", "http://" + http_address + "/"},
                 "has no metrics");
}

TEST_F(Load, AnUnmetConditionOrNoMoveAtAllFails) {
  start_server({"--store", "none"});
  const auto results = results_of(start_load({"--matches", "2", "--hold", "0", "--require",
                                              "games>=2", "--require", "p99<1us"}),
                                  1);
  EXPECT_EQ(results["requirements"][0],
            nlohmann::json({{"condition", "games>=2"}, {"actual", 2}, {"met", true}}));
  EXPECT_EQ(results["requirements"][1]["met"], false);

  const auto idle =
      results_of(start_load({"--matches", "2", "--duration", "10ms", "--think", "1m"}), 1);
  EXPECT_TRUE(idle["latency_us"]["p99"].is_null());
  expect_failure({"ttt-load", "--matches", "1", "--require", "p59<5ms"}, "did you mean 'p50'?", 2);
}

TEST_F(Load, PlaysAnyGameAndSaysHowItWasChecked) {
  const std::string examples = TTT_SOURCE_DIR "/docs/examples";
  start_server({"--store", "none", "--games", examples});
  const auto play = [&](Words flags, int exit_code = 0) {
    flags.insert(flags.end(), {"--matches", "3", "--hold", "0", "--spectators", "1"});
    return results_of(start_load(flags), exit_code);
  };
  for (const auto& [flags, basis] :
       {std::pair{Words{"--game", "solo"}, "program"},
        {Words{"--game", "ultimate"}, "model"},
        {Words{"--game", "vanish"}, "model"},
        {Words{"--game", "nim"}, "viewers"},
        {Words{"--game", "nim", "--keys", "123", "--program", examples + "/nim.asm"}, "program"}}) {
    const auto results = play(flags);
    EXPECT_EQ(results["games"], 3);
    EXPECT_EQ(results["checked_against"], nlohmann::json::array({basis}));
  }
  EXPECT_EQ(play({"--program", examples + "/nim.asm"}, 1)["errors_by_cause"]["wrong_byte"], 3);
}

TEST_F(Load, GeneratorsThatRanTogetherMergeAndOthersCompare) {
  start_server({"--store", "none"});
  const std::string now = std::to_string(std::time(nullptr));
  Process& first =
      start_load({"--matches", "2", "--duration", "10m", "--start-at", now, "--seed", "1"});
  Process& second =
      start_load({"--matches", "3", "--duration", "10m", "--start-at", now, "--seed", "2"});
  await_true([&] { return metric("ttt_connections") == 10 && metric("ttt_matches") == 5; });
  await_moves(2000);
  for (Process* each : {&first, &second}) each->signal(SIGINT);
  const auto one = results_of(first);
  const auto two = results_of(second);
  const std::string a = directory.write("a.json", first.out);
  const std::string b = directory.write("b.json", second.out);

  EXPECT_EQ(nlohmann::json::parse(output_of({"ttt-load", "merge", a, "--json"}))["histogram"],
            one["histogram"]);
  const auto both = nlohmann::json::parse(output_of({"ttt-load", "merge", a, b, "--json"}));
  EXPECT_EQ(both["moves"], one["moves"].get<int>() + two["moves"].get<int>());
  EXPECT_EQ(both["settings"]["matches"], 5);
  EXPECT_EQ(both["latency_us"]["max"],
            std::max(one["latency_us"]["max"], two["latency_us"]["max"]));

  const std::string later =
      directory.write("c.json", output_of({"ttt-load", "--json", "--matches", "2", "--hold", "0"}));
  expect_failure({"ttt-load", "merge", a, later}, "did not run at the same time");
  expect_failure({"ttt-load", "merge", a, a}, "the same run");
  expect_failure({"ttt-load", "merge", b, directory.write("both.json", both.dump())},
                 "the same run");
  expect_failure({"ttt-load", "compare", a, directory.write("d.json", "{}")},
                 "d.json is not a report");
  Process& compared = start({"ttt-load", "compare", a, b, "--report", directory.path("both.html")});
  EXPECT_EQ(compared.await_exit(), 0);
  EXPECT_THAT(compared.err, HasSubstr("matches was 2, and is 3"));
  EXPECT_THAT(lc2::read_file(directory.path("both.html")),
              AllOf(HasSubstr(">old<"), HasSubstr(">new<")));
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

  Process limited(
      {{"prlimit", "--nofile=100", bin + "/ttt-load", "--server", address, "--matches", "100"}});
  EXPECT_EQ(limited.await_exit(), 1);
  EXPECT_THAT(limited.err, AllOf(HasSubstr("descriptors"), HasSubstr("--connections")));

  stop_server(SIGTERM);
  EXPECT_GT(results_of(start_load({"--matches", "1"}), 1)["errors_by_cause"]["connection"], 0);
}

}  // namespace
}  // namespace ttt::test
