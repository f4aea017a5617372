// Damages each kind of stored field, in one match each, and starts a server on the lot.
#include <random>

#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "end_to_end/fixture.hpp"
#include "model/ids.hpp"
#include "sqlite/sqlite.hpp"
#include "support/postgres.hpp"
#include "support/scale.hpp"

namespace ttt::test {
namespace {

enum class Fate { kSetAside, kPlaysOn, kEither };

// In `sql`, @ is the tables' prefix, SERIAL the match's, and each of the others a random value.
struct Harm {
  const char* sql;
  Fate fate;
  bool needs_postgres = false;
};

using enum Fate;

constexpr auto kHarms = std::to_array<Harm>({
    {"UPDATE @matches SET record = BYTES WHERE serial = SERIAL", kSetAside},
    {"UPDATE @matches SET record = substr(record, 1, SMALL) WHERE serial = SERIAL", kSetAside},
    {"UPDATE @matches SET record = substr(record, 1, 0) WHERE serial = SERIAL", kSetAside},
    {"UPDATE @matches SET game = GAME WHERE serial = SERIAL", kSetAside},
    {"UPDATE @matches SET id = LARGE WHERE serial = SERIAL", kEither},
    {"UPDATE @matches SET serial = LARGE WHERE serial = SERIAL", kSetAside},
    {"UPDATE @matches SET ended_at = CASE WHEN ended_at IS NULL THEN LARGE END WHERE serial = "
     "SERIAL",
     kSetAside},
    {"UPDATE @matches SET listed = NOT listed WHERE serial = SERIAL", kPlaysOn},
    {"DELETE FROM @keys WHERE serial = SERIAL AND position = 1", kSetAside},
    {"UPDATE @keys SET position = 9 + SMALL WHERE serial = SERIAL AND position = 0", kSetAside},
    {"UPDATE @keys SET key = 255 + SMALL WHERE serial = SERIAL AND position = 2", kSetAside},
    {"UPDATE @keys SET key = 113 WHERE serial = SERIAL AND position = 0", kSetAside},
    {"UPDATE @keys SET key = 32 WHERE serial = SERIAL AND position = 1", kSetAside},
    {"UPDATE @keys SET thinking_ms = -SMALL WHERE serial = SERIAL", kSetAside},
    {"UPDATE @matches SET owner = 1000 + SMALL WHERE serial = SERIAL", kPlaysOn, true},
    {"UPDATE @matches SET x_token = BYTES, o_token = NULL WHERE serial = SERIAL", kPlaysOn, true},
    {"UPDATE @matches SET invite = LARGE % 1000000000, rematch_of = LARGE, queue = BYTES, "
     "watching = -SMALL WHERE serial = SERIAL",
     kPlaysOn, true},
});

class Damages : public Programs, public testing::WithParamInterface<std::string> {
 protected:
  struct Victim {
    const Harm& harm;
    std::string name;
    std::string match;
    bool is_finished;
  };

  void SetUp() override {
    if (GetParam() == "postgres") store = database.emplace().url();
  }

  void start_on_store() {
    start_server({"--store", store, "--lease", "1m", "--admin", directory.path("admin")});
  }

  std::string sql(std::string text) {
    std::string bytes(1 + random() % 60, '\0');
    for (char& each : bytes) each = static_cast<char>(random());
    const std::string blob =
        fmt::format(fmt::runtime(database ? "'\\x{}'" : "x'{}'"), boost::algorithm::hex(bytes));
    for (const auto& [name, value] :
         {std::pair<const char*, std::string>{"@", database ? "ttt_" : ""},
          {"GAME", database ? blob : "LARGE"},
          {"BYTES", blob},
          {"SMALL", std::to_string(1 + random() % 30)},
          {"LARGE", std::to_string(random() >> 2)}}) {
      boost::replace_all(text, name, value);
    }
    if (database) return database->sql(text);
    server::sqlite::Database file(store, SQLITE_OPEN_READWRITE);
    server::sqlite::Statement statement(file, text.c_str());
    auto rows = statement.query();
    return rows.next() ? std::string(rows.blob(0)) : "";
  }

  std::string serial_of(const std::string& match) {
    return sql(fmt::format("SELECT serial FROM @matches WHERE id = {}",
                           static_cast<std::uint64_t>(*server::parse_match_id(match))));
  }

  // All that is stored of the match, but for its owner.
  std::string contents_of(const std::string& match) {
    const std::string where = " WHERE serial = " + serial_of(match);
    return sql("SELECT record FROM @matches" + where) +
           sql("SELECT count(ended_at) FROM @matches" + where) +
           sql("SELECT sum(position * key + thinking_ms) FROM @keys" + where);
  }

  std::string play(const std::string& name, std::string_view keys) {
    Socket x(address);
    Socket o(address);
    x.open("host { " + as(name) + " }");
    o.open("join { " + as(name + "-o") + " invite: '" + x.inbox.view().opened.invite() + "' }");
    for (std::size_t at = 0; at < keys.size(); ++at) (at % 2 == 0 ? x : o).press(keys[at]);
    return x.inbox.view().opened.match();
  }

  // The refusal, once the match is no longer on its way to a node.
  v1::ErrorCode resume(const std::string& name, const std::string& match, std::string_view keys) {
    v1::ErrorCode code{};
    await_true([&] {
      Socket player(address);
      code = player.open(fmt::format("resume {{ token: '{:~<16}' match: '{}' }}", name, match))
                 .inbox.last_error.code();
      EXPECT_TRUE(code != v1::ERROR_CODE_UNSPECIFIED ||
                  player.inbox.view().display == classic_display(keys));
      return code != v1::ERROR_CODE_MATCH_MOVING;
    });
    return code;
  }

  std::mt19937_64 random{from_environment("TTT_FIRST_SEED", 2001)};
  std::optional<Postgres> database;
  std::string store = directory.path("s.db");
};

INSTANTIATE_TEST_SUITE_P(Each, Damages, testing::Values("sqlite", "postgres"),
                         [](const auto& each) { return each.param; });

TEST_P(Damages, ToAMatchStayWithThatMatch) {
  start_on_store();
  std::vector<Victim> victims;
  for (const Harm& harm : kHarms) {
    for (const bool is_finished : {false, true}) {
      if (harm.needs_postgres && !database) continue;
      const std::string name = std::to_string(victims.size());
      victims.push_back({harm, name, play(name, is_finished ? "142576" : "142"), is_finished});
    }
  }
  const std::string whole = play("whole", "14");
  Socket queued(address);
  const std::string waiting =
      queued.open("play { " + as("queued") + " }").inbox.view().opened.match();
  EXPECT_EQ(stop_server(SIGTERM), 0);

  sql("UPDATE @matches SET record = BYTES WHERE serial = " + serial_of(waiting));
  std::map<std::string, std::string> damaged;
  for (const Victim& victim : victims) {
    sql(boost::replace_all_copy(std::string(victim.harm.sql), "SERIAL", serial_of(victim.match)));
    if (victim.harm.fate == kSetAside) damaged[victim.match] = contents_of(victim.match);
  }

  start_on_store();
  for (const auto& [harm, name, match, is_finished] : victims) {
    const v1::ErrorCode code = resume(name, match, is_finished ? "142576" : "142");
    const bool is_lost = harm.fate == kEither && code == v1::ERROR_CODE_UNKNOWN_MATCH;
    EXPECT_TRUE(is_lost || code == (harm.fate == kPlaysOn ? v1::ERROR_CODE_UNSPECIFIED
                                                          : v1::ERROR_CODE_MATCH_DAMAGED))
        << v1::ErrorCode_Name(code) << " after " << harm.sql
        << (is_finished ? ", finished" : ", live");
  }
  EXPECT_EQ(resume("whole", whole, "14"), v1::ERROR_CODE_UNSPECIFIED);
  Process& first = pipe("q", {"ttt", "play"});
  EXPECT_EQ(pipe("q", {"ttt", "play"}).await_err_line("result: "), "O (quit)");
  EXPECT_THAT(output_of({"ttt", "list"}), HasSubstr(first.await_err_line("match: ")));
  expect_failure({"ttt", "watch", waiting}, "damaged");

  EXPECT_GT(metric("ttt_matches_damaged"), damaged.size());
  const std::string status =
      output_of({"ttt", "admin", "--socket", directory.path("admin"), "status"});
  EXPECT_EQ(stop_server(SIGTERM), 0);
  for (const auto& [match, contents] : damaged) {
    EXPECT_THAT(status, HasSubstr(match));
    EXPECT_EQ(contents_of(match), contents);
  }
}

TEST_P(Damages, ToAGameStopNoNewMatchOfIt) {
  for (const char* column : {"source", "digest"}) {
    start_on_store();
    const std::string match = play(column, "14");
    EXPECT_EQ(stop_server(SIGTERM), 0);
    sql(fmt::format("UPDATE @games SET {} = BYTES", column));
    start_on_store();
    EXPECT_THAT(resume(column, match, "14"),
                testing::AnyOf(v1::ERROR_CODE_UNSPECIFIED, v1::ERROR_CODE_MATCH_DAMAGED));
    const std::string later = play_a_game();
    EXPECT_EQ(stop_server(SIGTERM), 0);
    // With other budgets it hosts another version, so it must read this one from the store.
    start_server({"--store", store, "--max-step-bytes", "9999"});
    EXPECT_EQ(output_of({"ttt", "replay", later}), classic_display("142576"));
    EXPECT_EQ(stop_server(SIGTERM), 0);
  }
}

}  // namespace
}  // namespace ttt::test
