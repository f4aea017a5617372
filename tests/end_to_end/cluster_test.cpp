#include <filesystem>

#include "end_to_end/cluster_fixture.hpp"
#include "lc2/files.hpp"
#include "postgres/postgres.hpp"
#include "support/cable.hpp"

namespace ttt::test {
namespace {

TEST_F(Cluster, EverythingWorksThroughAnyNode) {
  start_nodes();  // Together, on an empty database.
  Process& follower = start({"ttt", "watch", "--server", nodes[2].address});
  Process& host = pipe("1", {"ttt", "host", "--name", "ann", "--server", nodes[0].address});
  const std::string invite = host.await_err_line("invite: ");
  const std::string match = host.await_err_line("match: ");
  Process& guest = pipe("456", {"ttt", "join", invite, "--server", nodes[1].address});
  EXPECT_EQ(host.await_exit(), 3);
  follower.await_out(classic_display("14"));
  for (const Node& node : nodes) {
    expect_failure({"ttt", "join", invite, "--server", node.address}, "already been used");
    await_true([&] {
      return output_of({"ttt", "list", "--json", "--server", node.address})
                 .find(R"("spectators":1)") != std::string::npos;
    });
  }
  expect_failure({"ttt", "join", "ZZZZZZ"}, "unknown or has expired");
  expect_failure({"ttt", "watch", "zzzzzzzzzzzz"}, "no such match");

  EXPECT_EQ(pipe("27", {"ttt", "resume", match, "--seat", "X", "--server", nodes[2].address})
                .await_exit(),
            0);
  EXPECT_EQ(guest.await_err_line("result: "), "O (played)");
  EXPECT_EQ(follower.await_exit(), 0);
  EXPECT_EQ(follower.out, classic_display("142576"));
  for (const Node& node : nodes) {
    EXPECT_EQ(output_of({"ttt", "replay", match, "--server", node.address}), follower.out);
  }
}

TEST_F(Cluster, PlayersArePairedAcrossNodesAndMatchesSpread) {
  start_nodes();
  await_whole();
  std::vector<Process*> players(12);
  for (std::size_t at = 0; at < players.size(); ++at) {
    players[at] = &pipe("q", {"ttt", "play", "--server", nodes[at % 3].address});
  }
  for (Process* player : players) EXPECT_EQ(player->await_err_line("result: "), "O (quit)");

  output_of({"ttt-load", "--matches", "60", "--hold", "0", "--connections", "2", "--server",
             nodes[0].address});
  for (const Node& node : nodes) EXPECT_GT(node.metric("ttt_matches_started_total"), 2);
}

TEST_F(Cluster, AnUpdateCrossesToANodeOnce) {
  start_nodes();
  await_whole();  // A bare socket does not ask again, as a client does of a node that is new.
  Process& player = start({"ttt", "solo"});
  const std::string match = player.await_err_line("match: ");
  Node& home = owner();
  std::list<Socket> crowd;
  for (int count = 0; count < 20; ++count) {
    crowd.emplace_back(after(home, 1 + count % 2).address)
        .send(kHello)
        .send(fmt::format("channel: 1 watch {{ match: '{}' }}", match));
  }
  for (Socket& each : crowd) each.await([&] { return each.inbox.view().state.spectators() == 20; });

  const double before = home.metric("ttt_updates_relayed_total");
  const int updates = crowd.front().inbox.view().updates;
  player.type("ehp");
  for (Socket& each : crowd) {
    each.await(
        [&] { return each.inbox.view().display.find("Level: perfect") != std::string::npos; });
  }
  EXPECT_GE(crowd.front().inbox.view().updates, updates + 3);
  EXPECT_THAT(home.metric("ttt_updates_relayed_total") - before, testing::AnyOf(2 * 3, 2 * 4))
      << "three steps, and perhaps the count of spectators, to two nodes";
}

TEST_F(Cluster, AMatchOutlivesItsNodeAndThenADatabaseCrash) {
  start_nodes();
  Process& host = start({"ttt", "host"}).type("1");
  Process& guest = start({"ttt", "join", host.await_err_line("invite: ")}).type("4");
  host.await_out(classic_display("14"));
  owner().process.reset();
  host.type("2");
  guest.await_out(classic_display("142").substr(classic_display("14").size()));

  database.crash();
  guest.type("56").await_err_line("cannot use its storage");
  for (const Node& node : nodes) {
    if (!node.process) continue;
    await_true([&] { return http_get(node.http_address, "/readyz").starts_with("HTTP/1.1 503"); });
  }
  database.start();
  EXPECT_EQ(host.type("7").await_err_line("result: "), "O (played)");
  EXPECT_EQ(host.out, classic_display("142576"));
}

TEST_F(Cluster, APausedNodeCommitsAndShowsNothingMore) {
  start_nodes({"--lease", "2s", "--heartbeat", "1m"});
  await_whole();
  const std::string seat = "token: 'sixteen byte key'";
  Socket creator(nodes[0].address);
  creator.send(kHello).send(fmt::format("channel: 1 host {{ {} game: 'solo' }}", seat));
  creator.await([&] { return !creator.inbox.view().display.empty(); });
  Node& paused = owner();
  Socket stale(paused.address);
  stale.send(kHello).send(fmt::format("channel: 1 resume {{ {} }}", seat));
  stale.await([&] { return !stale.inbox.view().display.empty(); });

  paused.process->signal(SIGSTOP);
  paused.process->await_stop();
  stale.send("channel: 1 key { number: 1 key: 104 }");
  await_true([&] {
    return after(paused).metric("ttt_matches") + after(paused, 2).metric("ttt_matches") == 1;
  });
  paused.process->signal(SIGCONT);

  stale.await([&] { return stale.inbox.last_error.scope() == v1::SCOPE_CONNECTION; });
  EXPECT_THAT(stale.inbox.view().display, Not(HasSubstr("Level: hard")));
  await_whole();
  EXPECT_EQ(database.count("SELECT count(*) FROM ttt_keys"), 0);
}

TEST_F(Cluster, ADrainingNodeHandsOverWithoutWaitingForItsLease) {
  start_nodes({"--lease", "1h"});
  Process& host = start({"ttt", "host"}).type("1");
  Process& guest = start({"ttt", "join", host.await_err_line("invite: ")}).type("4");
  host.await_out(classic_display("14"));
  for (Node& node : nodes) {
    node.process->signal(SIGTERM);
    EXPECT_EQ(node.process->await_exit(), 0);
    launch(node);
    node.await_ready();
  }
  host.type("27");
  EXPECT_EQ(guest.type("56").await_err_line("result: "), "O (played)");
}

TEST_F(Cluster, NodesUseTlsAndProxyHeadersWithOneAnother) {
  const std::string certificate = directory.path("cert.pem");
  const std::string key = directory.path("key.pem");
  Process openssl({{"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj",
                    "/CN=play.example.org", "-out", certificate, "-keyout", key}});
  ASSERT_EQ(openssl.await_exit(), 0) << openssl.err;
  start_nodes({"--tls-cert", certificate, "--tls-key", key, "--proxy-protocol"});
  for (Node& node : nodes) {
    for (const Node& other : nodes) {
      if (&other != &node) node.process->await_err_line("at " + other.address + " is linked");
    }
  }
}

class StoredMatches : public Cluster {
 protected:
  void expect_all_there() {
    start_nodes();
    EXPECT_EQ(output_of({"ttt", "replay", "nb7ez1b0rxm1"}), classic_display("142576"));
    EXPECT_EQ(output_of({"ttt", "replay", "b0vs2qrzzh2n"}), classic_display("q"));
    EXPECT_EQ(start({"ttt", "join", "6Z4KY9"}).await_err_line("match: "), "83vph0m390fx");
    start({"ttt", "watch", "7j1wssj5rwgk"}).await_out(classic_display("5z1"));
  }
};

TEST_F(StoredMatches, AreCopiedInFromSqlite) {
  const std::string file = directory.path("old.db");
  std::filesystem::copy_file(TTT_SOURCE_DIR "/tests/data/store_format_1.db", file);
  const Words import{"ttt-server", "--store", database.url(), "--import", file};
  EXPECT_EQ(output_of(import), "copied 4 matches; 0 were there already\n");
  EXPECT_EQ(output_of(import), "copied 0 matches; 4 were there already\n");
  EXPECT_TRUE(lc2::read_file(file) ==
              lc2::read_file(TTT_SOURCE_DIR "/tests/data/store_format_1.db"));
  expect_all_there();
}

TEST_F(StoredMatches, OpenFromADatabaseOfFormat1) {
  database.sql(lc2::read_file(TTT_SOURCE_DIR "/tests/data/postgres_format_1.sql"));
  expect_all_there();
}

TEST_F(StoredMatches, OutliveAKillHalfwayThroughTheirMigration) {
  database.sql(lc2::read_file(TTT_SOURCE_DIR "/tests/data/3432f30/postgres/dump.sql"));
  {
    server::postgres::Connection obstacle(server::postgres::Url(database.url()),
                                          std::chrono::minutes(1));
    obstacle.execute("BEGIN; SELECT FROM ttt_cluster FOR UPDATE");  // Its last statement waits.
    launch(nodes[0]);
    await_true([&] {
      return database.count(
                 "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'") == 1;
    });
    nodes[0].process.reset();
    database.crash();
  }
  database.start();
  EXPECT_EQ(
      database.sql("SELECT format || ' ' || (to_regclass('ttt_items') IS NULL) FROM ttt_cluster"),
      "1 true");
  start_nodes();
  EXPECT_EQ(database.count("SELECT format FROM ttt_cluster"), 3);
  EXPECT_EQ(output_of({"ttt", "list", "--json"}),
            lc2::read_file(TTT_SOURCE_DIR "/tests/data/3432f30/postgres/list.json"));
}

TEST_F(StoredMatches, AMigrationSlowerThanTheLeaseFinishesAtStartUpAndWhenTheLastOldNodeLeaves) {
  database.sql(lc2::read_file(TTT_SOURCE_DIR "/tests/data/eff4b64/postgres/dump.sql"));
  // Each half of the migration alters this table once, and is then kept busy until it is let go.
  database.sql(R"(
    CREATE TABLE let_go (count integer);
    INSERT INTO let_go VALUES (0);
    CREATE SEQUENCE delays;
    CREATE FUNCTION delay() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
      IF NOT EXISTS (SELECT FROM pg_event_trigger_ddl_commands() WHERE command_tag = 'ALTER TABLE'
                     AND object_identity = 'public.ttt_matches') THEN RETURN; END IF;
      PERFORM nextval('delays');
      WHILE (SELECT count FROM let_go) < currval('delays') LOOP PERFORM pg_sleep(0.01); END LOOP;
    END $$;
    CREATE EVENT TRIGGER delay ON ddl_command_end EXECUTE FUNCTION delay();
    ALTER ROLE ttt SET statement_timeout = '2s')");
  const auto let_go_after_a_lease = [&] {
    await_true([&] {
      return database.count(
                 "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' "
                 "AND clock_timestamp() - xact_start > '2.5 s'") == 1;
    });
    database.sql("UPDATE let_go SET count = count + 1");
  };
  std::optional<server::postgres::Connection> old_node(
      std::in_place, server::postgres::Url(database.url()), std::chrono::minutes(1));
  old_node->execute(
      "SELECT pg_advisory_lock('ttt_nodes'::regclass::integer, 1); "
      "UPDATE ttt_nodes SET expires_at = now() + '1 hour', address = '127.0.0.1:1'");

  flags = {"--lease", "2s"};
  launch(nodes[0]);
  let_go_after_a_lease();
  nodes[0].await_ready();
  EXPECT_EQ(database.count("SELECT format FROM ttt_cluster"), 2);
  old_node.reset();
  let_go_after_a_lease();
  nodes[0].process->await_err_line("format is now 3");
  EXPECT_EQ(nodes[0].metric("ttt_leases_total"), 1);
  address = nodes[0].address;
  play_a_game();
}

TEST_F(Cluster, AReadConnectionThatWasClosedWhileIdleIsOpenedAgain) {
  start_server({"--store", database.url()});
  Socket asker(address);
  asker.send(kHello).next_frame();
  ASSERT_TRUE(asker.send("list {}").next_frame().has_match_list());
  const std::string reader =
      "FROM pg_stat_activity WHERE query LIKE '%true, record, game, watching%' "
      "AND pid <> pg_backend_pid()";
  EXPECT_EQ(database.count("SELECT count(pg_terminate_backend(pid)) " + reader), 1);
  await_true([&] { return database.count("SELECT count(*) " + reader) == 0; });
  EXPECT_TRUE(asker.send("list {}").next_frame().has_match_list());
}

TEST_F(Cluster, ASilentHostFirstInTheUrlCostsNoLease) {
  Cable silent(database.port());
  silent.cut();
  start_server(
      {"--lease", "1500ms", "--store",
       fmt::format("postgresql://ttt:{}@127.0.0.1:{},127.0.0.1:{}/postgres?connect_timeout=2",
                   Postgres::kPassword, silent.port(), database.port())});
  EXPECT_THAT(server->await_err_line("joined the cluster as node "), StartsWith("1,"));
}

TEST_F(Cluster, AReadThatHangsOrFailsHoldsUpNoMoveAndCostsNoLease) {
  start_server({"--store", database.url(), "--lease", "1m", "--heartbeat", "1m"});
  play_a_game();
  Socket player(address);
  player.open("host { " + as("ann") + " game: 'solo' }");
  const std::string reader = database.sql(
      "SELECT pid FROM pg_stat_activity WHERE query LIKE 'SELECT id, (SELECT node.id%'");
  ASSERT_EQ(kill(std::stoi(reader), SIGSTOP), 0);
  Socket asker(address);
  asker.send(kHello).send("list { finished: true }").next_frame();
  player.press('h').press('e');
  database.sql("SELECT pg_terminate_backend(" + reader + ")");
  kill(std::stoi(reader), SIGCONT);
  EXPECT_EQ(asker.next_frame().error().code(), v1::ERROR_CODE_STORE_UNAVAILABLE);
  EXPECT_EQ(asker.send("list { finished: true }").next_frame().match_list().matches_size(), 1);
  player.press('p');
  EXPECT_EQ(metric("ttt_leases_total"), 1);
  EXPECT_EQ(metric("ttt_store_read_failures_total"), 1);
}

using Passwords = Programs;

TEST_F(Passwords, AreInNoMessage) {
  const std::string closed = fmt::format("127.0.0.1:{}", free_port());
  for (const Words& flags :
       std::vector<Words>{{"--store", "postgresql://ttt:hunter2@" + closed + "/ttt"},
                          {"--store", "postgresql://ttt:hunter2%zz@" + closed},
                          {"--store", "postgresql://ttt:hunter2/x@" + closed},
                          {"--store", "postgresql://ttt:x@hunter2@" + closed},
                          {"--store", "postgres:/ttt:hunter2@" + closed},
                          {"--store", "mysql://ttt:hunter2@" + closed},
                          {"--stor=postgresql://ttt:hunter2@" + closed}}) {
    Words words{"ttt-server", "--listen", address, "--http", "off"};
    words.insert(words.end(), flags.begin(), flags.end());
    Process& refused = start(words);
    EXPECT_NE(refused.await_exit(), 0);
    EXPECT_THAT(refused.err, AllOf(StartsWith("ttt-server: "), Not(HasSubstr("hunter2"))));
  }
}

}  // namespace
}  // namespace ttt::test
