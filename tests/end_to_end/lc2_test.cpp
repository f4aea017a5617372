#include "end_to_end/fixture.hpp"
#include "lc2/files.hpp"

namespace ttt::test {
namespace {

using Lc2 = Programs;

TEST_F(Lc2, RunsABundledGameByteForByte) {
  Process& run = pipe("5\n4317", {"lc2", "run", "classic", "--stats"});
  EXPECT_EQ(run.await_exit(), 0);
  EXPECT_EQ(run.out, classic_display("5\n4317"));
  EXPECT_THAT(run.err, HasSubstr(" instructions in "));
}

TEST_F(Lc2, ShowsThePromptBeforeWaitingAndSaysWhyItStopped) {
  Process& run = start({"lc2", "run", "classic"});
  run.await_out("X - Which square? [1-9] ");
  EXPECT_EQ(run.end_input().await_exit(), 3);

  Process& traced = pipe("", {"lc2", "run", "classic", "--trace", "--max-instructions", "2"});
  EXPECT_EQ(traced.await_exit(), 4);
  EXPECT_THAT(traced.err,
              AllOf(StartsWith("3000 "), HasSubstr("JSRR  R2, #0"), Not(HasSubstr("DRAW_R0"))));
}

TEST_F(Lc2, AssemblesToFilesThatRunAndDisassemble) {
  const std::string source = directory.write(
      "hi.ASM", ".ORIG x3000\r\nLDI R0, AT\r\nOUT\r\nHALT\r\nAT .FILL x4000\r\n.END");
  const std::string data = directory.write("data.hex", "4000\n6968\n");
  output_of({"lc2", "asm", source, "-o", directory.path("out.obj"), "--hex", "--bin"});
  for (const char* name : {"hi.ASM", "out.obj", "out.hex", "out.bin"}) {
    EXPECT_THAT(output_of({"lc2", "run", directory.path(name), data}), StartsWith("hi\n-----"))
        << name;
  }
  EXPECT_THAT(lc2::read_file(directory.path("out.lst")), StartsWith("(3000) A003"));
  EXPECT_THAT(lc2::read_file(directory.path("out.sym")), HasSubstr("3003"));
  EXPECT_THAT(output_of({"lc2", "dis", directory.path("out.obj")}), HasSubstr("LDI   R0, L3003"));
}

TEST_F(Lc2, SeedsAProgramThatIncludesTheLibrary) {
  const std::string source = directory.write("dice.asm", R"(.ORIG x3000
      LD R1, SIDES JSR RANDOMBOUNDS JSR PRINTNUMBER HALT
      SIDES .FILL #32767
      .INCLUDE "lib/randombounds.asm" .INCLUDE "lib/printnumber.asm" .END)");
  EXPECT_THAT(output_of({"lc2", "run", source, "--seed", "0"}), StartsWith("6925\n"));
  EXPECT_THAT(output_of({"lc2", "run", source, "--seed", "1"}), StartsWith("19512\n"));
}

TEST_F(Lc2, FailsClearlyAndOverwritesNothing) {
  const std::string source = directory.write("a.asm", ".ORIG x3000\nBR NOWHERE\n.END");
  Process& assembler = pipe("", {"lc2", "asm", source});
  EXPECT_EQ(assembler.await_exit(), 1);
  EXPECT_THAT(assembler.err, StartsWith(source + ":2:4: error:"));
  EXPECT_FALSE(std::filesystem::exists(directory.path("a.obj")));

  directory.write("a.asm", ".ORIG x3000\nHALT\n.END");
  expect_failure({"lc2", "asm", source, "-o", source}, "is the source");
  expect_failure({"lc2", "run", directory.path("absent.obj")}, "No such file");
  expect_failure({"lc2", "run", directory.write("cut.obj", "abc")}, "truncated");
  expect_failure({"lc2", "run", "classic", "--max-instructions", "-1"}, "whole number", 2);
}

TEST_F(Programs, AllHaveHelpWithExamplesAndAVersion) {
  for (const Words& command : std::vector<Words>{
           {"lc2"}, {"lc2", "run"}, {"ttt-server"}, {"ttt"}, {"ttt", "join"}, {"ttt-load"}}) {
    const auto with = [&](const char* flag) {
      Words words = command;
      words.emplace_back(flag);
      return words;
    };
    EXPECT_THAT(output_of(with("--help")), HasSubstr("Example"));
    EXPECT_THAT(output_of(with("--version")), testing::MatchesRegex(command[0] + " [0-9.]+\n"));
    expect_failure(with("--nonsense"), "--nonsense", 2);
  }
}

}  // namespace
}  // namespace ttt::test
