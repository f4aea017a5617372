// What the programs of commit 3432f30 stored opens whole, and its live matches play on.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"
#include "support/postgres.hpp"

namespace ttt::test {
namespace {

class ReleasedStores : public Programs {
 protected:
  static std::filesystem::path fixture(const std::string& name) {
    return TTT_SOURCE_DIR "/tests/data/3432f30/" + name;
  }

  std::string copy_of(const std::string& name) {
    return directory.write("copy.db", lc2::read_file(fixture(name)));
  }

  // `kind` is the folder that has the store's seat files, and what that release showed of it.
  void expect_whole(const std::string& store, const std::string& kind) {
    std::string sitting;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(fixture(kind))) {
      const std::string name = file.filename();
      if (name.ends_with(".seat")) directory.write("state/ttt/seats/" + name, lc2::read_file(file));
      if (name.starts_with("solo-")) sitting = name.substr(5, 12);
    }
    start_server({"--store", store});
    const std::string list = lc2::read_file(fixture(kind) / "list.json");
    EXPECT_EQ(output_of({"ttt", "list", "--json"}), list);
    const nlohmann::json matches = nlohmann::json::parse(list)["matches"];
    const std::string waiting = matches[0]["match"];
    const std::string live = matches[1]["match"];
    EXPECT_EQ(output_of({"ttt", "replay", matches[2]["match"]}), classic_display("142576"));

    Process& x = resume("3 7", live, "X");
    EXPECT_EQ(resume("2", live, "O").await_err_line("result: "), "X (played)");
    x.await_out(classic_display("5z1327"));

    const std::string invite = lc2::read_file(fixture(kind) / "invite.txt").substr(0, 6);
    resume("1 2 7", waiting, "X");
    EXPECT_EQ(pipe("4 5 6", {"ttt", "join", invite}).await_err_line("result: "), "O (played)");

    Process& alone = resume("q", sitting, "O");
    EXPECT_EQ(alone.await_exit(), 0);
    EXPECT_THAT(alone.out, StartsWith(lc2::read_file(fixture(kind) / "solo.txt")));
  }

  Process& resume(std::string_view keys, const std::string& match, const std::string& seat) {
    return pipe(keys, {"ttt", "resume", match, "--seat", seat, "--server", address});
  }
};

TEST_F(ReleasedStores, OfSqlite) {
  expect_whole(copy_of("sqlite/store.db"), "sqlite");
}

TEST_F(ReleasedStores, OfABackup) {
  expect_whole(copy_of("sqlite/backup.db"), "sqlite");
}

TEST_F(ReleasedStores, OfPostgres) {
  const Postgres database;
  database.sql(lc2::read_file(fixture("postgres/dump.sql")));
  expect_whole(database.url(), "postgres");
  EXPECT_EQ(stop_server(SIGTERM), 0);
}

}  // namespace
}  // namespace ttt::test
