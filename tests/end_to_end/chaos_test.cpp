// Three nodes under ttt-load, through every kind of fault. The load tool checks each byte, and
// fails if a move that it was shown is gone. Triggers check that no match ever has two owners.
#include <nlohmann/json.hpp>
#include <random>

#include "end_to_end/cluster_fixture.hpp"
#include "support/cable.hpp"
#include "support/scale.hpp"

namespace ttt::test {
namespace {

// Each node writes on one connection, so a second writer for an owner is a node that lost the
// match.
constexpr const char* kAudit = R"(
  CREATE TABLE faults (what text);
  CREATE TABLE writers (owner integer, pid integer, PRIMARY KEY (owner, pid));
  CREATE FUNCTION audit_key() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF TG_OP = 'UPDATE' THEN INSERT INTO faults VALUES ('a key was written twice'); END IF;
    INSERT INTO writers SELECT owner, pg_backend_pid() FROM ttt_matches WHERE serial = NEW.serial
      ON CONFLICT DO NOTHING;
    RETURN NULL;
  END $$;
  CREATE FUNCTION audit_match() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF NEW.owner <> OLD.owner AND EXISTS (SELECT FROM ttt_nodes WHERE id = OLD.owner) THEN
      INSERT INTO faults VALUES ('a match was taken from a node that had its lease');
    END IF;
    IF OLD.ended_at IS NOT NULL AND NEW.record <> OLD.record THEN
      INSERT INTO faults VALUES ('an ending was changed');
    END IF;
    RETURN NULL;
  END $$;
  CREATE TRIGGER audit AFTER INSERT OR UPDATE ON ttt_keys FOR EACH ROW EXECUTE FUNCTION audit_key();
  CREATE TRIGGER audit AFTER UPDATE ON ttt_matches FOR EACH ROW EXECUTE FUNCTION audit_match())";

class Chaos : public Cluster {
 protected:
  // Until every node has played some more.
  void play_on() const {
    await_whole();
    for (const Node& node : nodes) {
      const double wanted = node.metric("ttt_moves_total") + 20;
      await_true([&] { return node.metric("ttt_moves_total") >= wanted; });
    }
  }

  void await_departure(const Node& node) {
    await_true([&] { return after(node).metric("ttt_nodes") == 2; });
  }

  void replace(Node& node) {
    launch(node);
    node.await_ready();
    play_on();
  }

  Cable cable{database.port()};
  std::optional<Postgres> other_database;  // It must outlast the nodes, whose commits wait for it.
};

TEST_F(Chaos, NoWrongByteNoShownMoveLostAndNeverTwoOwners) {
  first_url = database.url(cable.port());
  start_nodes({"--lease", "2s", "--heartbeat", "1s", "--log-level", "error"});
  database.sql(kAudit);
  Process& load = start({"ttt-load", "--json", "--matches", "30", "--spectators", "1", "--think",
                         "10", "--duration", "1800"});
  play_on();

  std::mt19937 random(2001);
  const std::uint64_t kills = from_environment("TTT_NODE_KILLS", 4);
  for (std::uint64_t kill = 0; kill < kills; ++kill) replace(nodes[random() % 3]);

  const std::uint64_t pauses = 1 + kills / 20;
  for (std::uint64_t pause = 0; pause < pauses; ++pause) {
    const Node& node = nodes[random() % 3];
    node.process->signal(SIGSTOP);
    await_departure(node);
    node.process->signal(SIGCONT);
    play_on();
  }

  cable.cut();
  await_departure(nodes[0]);
  cable.mend();
  play_on();

  database.crash();
  database.start();
  play_on();

  for (Node& node : nodes) {
    node.process->signal(SIGTERM);
    EXPECT_EQ(node.process->await_exit(), 0) << node.process->err;
    replace(node);
  }

  // A client of the cut or paused node may still be waiting, and its match with it.
  const std::string faults_ended = database.sql("SELECT max(serial) FROM ttt_matches");
  await_true([&] {
    return database.count("SELECT count(*) FROM ttt_matches WHERE ended_at IS NULL AND serial > " +
                          faults_ended) >= 29;
  });
  load.signal(SIGINT);
  EXPECT_EQ(load.await_exit(), 0) << load.out << load.err;
  EXPECT_EQ(database.sql("SELECT what FROM faults"), "");
  EXPECT_EQ(database.count("SELECT count(*) - count(DISTINCT owner) FROM writers"), 0);
  EXPECT_GT(database.count("SELECT count(*) FROM writers"), kills);
  const auto results = nlohmann::json::parse(load.out);
  fmt::print("{} kills, {} pauses; {} games, {} moves, {} errors\n", kills, pauses,
             results["games"].dump(), results["moves"].dump(), results["errors"].dump());
}

TEST_F(Chaos, TheDatabaseFailsOverToASynchronousStandbyAndNoShownMoveIsLost) {
  const std::uint64_t kills = from_environment("TTT_DATABASE_KILLS", 0);
  if (kills == 0) GTEST_SKIP() << "./dev test --full runs it";
  Postgres& second = other_database.emplace();
  Postgres* primary = &database;
  Postgres* standby = &second;
  first_url = other_url = fmt::format("postgresql://ttt:{}@127.0.0.1:{},127.0.0.1:{}/postgres",
                                      Postgres::kPassword, database.port(), second.port());
  database.sql("ALTER SYSTEM SET synchronous_standby_names = '*'");
  database.sql("SELECT pg_reload_conf()");
  second.crash();
  second.become_standby_of(database);
  start_nodes({"--log-level", "error"});
  Process& load = start({"ttt-load", "--json", "--matches", "30", "--spectators", "1", "--think",
                         "10", "--duration", "7200"});
  for (std::uint64_t kill = 0; kill < kills; ++kill) {
    play_on();
    ASSERT_EQ(primary->sql("SELECT sync_state FROM pg_stat_replication"), "sync");
    primary->crash();
    std::swap(primary, standby);
    ASSERT_EQ(primary->sql("SELECT pg_promote()"), "t");
    standby->become_standby_of(*primary);
  }
  play_on();
  load.signal(SIGINT);
  EXPECT_EQ(load.await_exit(), 0) << load.out << load.err;
  const auto results = nlohmann::json::parse(load.out);
  fmt::print("{} failovers; {} games, {} moves, {} errors\n", kills, results["games"].dump(),
             results["moves"].dump(), results["errors"].dump());
}

}  // namespace
}  // namespace ttt::test
