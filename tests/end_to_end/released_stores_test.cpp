// What the programs of each release stored opens whole, and its live matches play on.
#include <filesystem>
#include <nlohmann/json.hpp>

#include <fmt/format.h>

#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"
#include "support/postgres.hpp"

namespace ttt::test {
namespace {

class WrittenByARelease : public Programs {
 protected:
  explicit WrittenByARelease(const std::string& commit)
      : folder_(TTT_SOURCE_DIR "/tests/data/" + commit) {}

  std::filesystem::path fixture(const std::string& name) const { return folder_ / name; }

  std::string copy_of(const std::string& name) {
    return directory.write("copy.db", lc2::read_file(fixture(name)));
  }

  void install_seat_files(const std::string& kind) {
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(fixture(kind))) {
      if (file.extension() == ".seat") {
        directory.write("state/ttt/seats/" + file.filename().native(), lc2::read_file(file));
      }
    }
  }

  Process& resume(std::string_view keys, const std::string& match, const std::string& seat) {
    return pipe(keys, {"ttt", "resume", match, "--seat", seat, "--server", address});
  }

 private:
  std::filesystem::path folder_;
};

class ReleasedStores : public WrittenByARelease {
 protected:
  ReleasedStores() : WrittenByARelease("3432f30") {}

  // `kind` is the folder that has the store's seat files, and what that release showed of it.
  void expect_whole(const std::string& store, const std::string& kind) {
    install_seat_files(kind);
    std::string sitting;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(fixture(kind))) {
      const std::string name = file.filename();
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

class StoresOfVersion02 : public WrittenByARelease {
 protected:
  StoresOfVersion02() : WrittenByARelease("eff4b64") {}

  // `kind` is the folder that has the store's seat files, and what that release showed of it.
  void expect_whole(const std::string& store, const std::string& kind) {
    install_seat_files(kind);
    const auto matches = nlohmann::json::parse(lc2::read_file(fixture(kind) / "matches.json"));
    start_server({"--store", store});
    EXPECT_EQ(output_of({"ttt", "list", "--json"}), lc2::read_file(fixture(kind) / "list.json"));
    EXPECT_EQ(output_of({"ttt", "replay", matches["finished"]}), classic_display("142576"));
    await_true([&] {
      return output_of({"ttt", "list", "--search", "muller"}).find(matches["finished"]) !=
             std::string::npos;
    });
    EXPECT_EQ(Socket(address, 0, 9).send(kHello).next_frame().error().code(),
              v1::ERROR_CODE_BANNED);
    EXPECT_EQ(Socket(address)
                  .open(fmt::format("watch {{ match: {} }}", matches["hidden"].dump()))
                  .inbox.player(v1::SEAT_X)
                  .name(),
              "");

    Process& x = resume("3 7", matches["live"], "X");
    EXPECT_EQ(resume("2", matches["live"], "O").await_err_line("result: "), "X (played)");
    x.await_out(classic_display("5z1327"));
    resume("1 2 7", matches["waiting"], "X");
    const std::string invite = lc2::read_file(fixture(kind) / "invite.txt").substr(0, 6);
    EXPECT_EQ(pipe("4 5 6", {"ttt", "join", invite}).await_err_line("result: "), "O (played)");
    Process& upload = resume("q", matches["uploaded"], "O");
    EXPECT_EQ(upload.await_err_line("result: "), "X (quit)");
    EXPECT_THAT(upload.out, StartsWith(lc2::read_file(fixture(kind) / "upload.txt")));

    Socket ann(address);
    ann.open(
        fmt::format("resume {{ token: '{:~<16}' match: {} }}", "ann", matches["rematch"].dump()));
    EXPECT_EQ(ann.inbox.player(v1::SEAT_O).wins(), 1);
    EXPECT_FALSE(ann.inbox.view().state.has_first_move())
        << "it keeps the rules that it began with";
    EXPECT_EQ(stop_server(SIGTERM), 0);
  }
};

TEST_F(StoresOfVersion02, OfSqlite) {
  expect_whole(copy_of("sqlite/store.db"), "sqlite");
}

TEST_F(StoresOfVersion02, OfABackup) {
  expect_whole(copy_of("sqlite/backup.db"), "sqlite");
}

TEST_F(StoresOfVersion02, OfPostgres) {
  const Postgres database;
  database.sql(lc2::read_file(fixture("postgres/dump.sql")));
  expect_whole(database.url(), "postgres");
}

TEST_F(StoresOfVersion02, ImportedIntoPostgres) {
  const Postgres database;
  const std::string file = copy_of("sqlite/store.db");
  output_of({"ttt-server", "--store", database.url(), "--import", file});
  EXPECT_TRUE(lc2::read_file(file) == lc2::read_file(fixture("sqlite/store.db")));
  expect_whole(database.url(), "sqlite");
}

TEST_F(StoresOfVersion02, ItsLoadReportStillMergesAndCompares) {
  const std::string report = fixture("load_report.json");
  EXPECT_EQ(nlohmann::json::parse(output_of({"ttt-load", "merge", "--json", report}))["moves"],
            nlohmann::json::parse(lc2::read_file(report))["moves"]);
  EXPECT_THAT(output_of({"ttt-load", "compare", report, report}), HasSubstr("p99"));
}

TEST_F(StoresOfVersion02, ItsLobbyFileStillGivesTheName) {
  directory.write("state/ttt/lobby.txt", lc2::read_file(fixture("lobby.txt")));
  start_server();
  start({"ttt"}, true).await_out("Zo\u00EB");
}

}  // namespace
}  // namespace ttt::test
