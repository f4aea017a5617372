// The project as `cmake --install` leaves it, away from the checkout.
#include <filesystem>
#include <sstream>

#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"

namespace ttt::test {
namespace {

class Installed : public Programs {
 protected:
  void SetUp() override {
    const std::string build = TTT_BIN_DIR "/..";
    run({"cmake", "--install", build, "--prefix", prefix});
  }

  const std::string prefix = directory.path("prefix");
};

TEST_F(Installed, ItHasItsManualsCompletionsAndLibrary) {
  EXPECT_THAT(run({"zcat", prefix + "/share/man/man1/lc2.1.gz"}), HasSubstr(".SH \"LC2 GRADE\""));
  EXPECT_EQ(run({"bash", "-c",
                 R"(. "$0/share/bash-completion/completions/ttt"
                    COMP_WORDS=(ttt host --cl) COMP_CWORD=2; _ttt "$0/bin/ttt"; echo "${COMPREPLY[@]}"
                    COMP_WORDS=(ttt re) COMP_CWORD=1; _ttt "$0/bin/ttt"; echo "${COMPREPLY[@]}")",
                 prefix}),
            "--clock\nresume replay\n");
  run({prefix + "/bin/lc2", "asm", prefix + "/share/ttt/starter.asm"});
  for (const char* file :
       {"/share/ttt/lib/randombounds.asm", "/share/ttt/proto/ttt/v1/ttt.proto"}) {
    EXPECT_TRUE(std::filesystem::exists(prefix + file)) << file;
  }
}

// The tests' own build makes everything, so installing it cannot show what `./dev build` leaves
// out.
TEST_F(Installed, AllOfItIsMadeByTheTargetThatDevBuilds) {
  const std::filesystem::path build = std::filesystem::canonical(TTT_BIN_DIR "/..");
  const std::string script = lc2::read_file(build / "deploy/package/cmake_install.cmake");
  const std::string made = run({"ninja", "-C", build, "-t", "graph", "programs"});
  std::istringstream targets(run({"ninja", "-C", build, "-t", "targets", "all"}));
  int checked = 0;
  for (std::string line; std::getline(targets, line);) {
    const std::string file = line.substr(0, line.rfind(": "));
    const bool is_installed = script.find('/' + file + '"') != std::string::npos;
    if (!is_installed || line.ends_with(": phony")) continue;
    EXPECT_NE(made.find(file + '"'), std::string::npos) << file;
    ++checked;
  }
  EXPECT_GT(checked, 10);
}

TEST_F(Installed, AnotherProjectBuildsABotThatWins) {
  const std::string build = directory.path("bot");
  run({"cmake", "-GNinja", "-S", prefix + "/share/doc/ttt/docs/examples/bot", "-B", build,
       "-DCMAKE_PREFIX_PATH=" + prefix, std::string("-DBoost_DIR=") + TTT_BOOST_DIR});
  run({"cmake", "--build", build});

  start_server();
  Process& person = pipe("1 2 9 8 4 6 7", {"ttt", "play"});
  person.await_err_line("seat: ");
  EXPECT_EQ(run({build + "/bot", address}), "result: O\n");
  EXPECT_EQ(person.await_exit(), 0);
  EXPECT_EQ(person.out, classic_display("152397"));
}

}  // namespace
}  // namespace ttt::test
