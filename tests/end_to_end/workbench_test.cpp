// Running, grading, debugging and sharing a program of one's own.
#include <filesystem>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>

#include "end_to_end/cluster_fixture.hpp"
#include "lc2/files.hpp"

namespace ttt::test {
namespace {

using Workbench = Programs;

std::string sample(const std::string& name) {
  return TTT_SOURCE_DIR "/tests/data/mistakes/" + name;
}

TEST_F(Workbench, ARunThatParksStopsAndShowsItsAnswer) {
  Process& parked =
      pipe("", {"lc2", "run", sample("parks.asm"), "--dump", "--memory", "SECOND:SUM"});
  EXPECT_EQ(parked.await_exit(), 4);
  EXPECT_THAT(parked.err, AllOf(HasSubstr("PARK, x3004"), HasSubstr("\nR3 = x002A (42)\n"),
                                EndsWith("SECOND = x0017 (23)\nSUM = x002A (42)\n")));
  EXPECT_EQ(pipe("", {"lc2", "run", sample("bad_trap.asm")}).await_exit(), 1);
  EXPECT_EQ(pipe("k", {"lc2", "run", sample("count_while_waiting.asm")}).await_exit(), 0);
}

TEST_F(Workbench, TheAssemblerNamesCommonMistakes) {
  const std::string accent =
      directory.write("accent.asm", ".ORIG x3000\nHALT\n.STRINGZ \"caf\u00E9\"\n.END");
  for (const auto& [file, message] :
       {std::pair{sample("two_blocks.asm"), "warning: this block is dropped"},
        {sample("bare_binary.asm"), "warning: '0000000000001111' is read as decimal"},
        {sample("hyphen_label.asm"), "error: 'GAME-OVER' has a hyphen"},
        {accent, "ASCII"}}) {
    Process& assembler = pipe("", {"lc2", "asm", file, "-o", directory.path("a.obj")});
    assembler.await_exit();
    EXPECT_THAT(assembler.err, HasSubstr(message));
  }
}

TEST_F(Workbench, AGradedOrHostedFileIncludesNothingOutsideItsFolder) {
  const std::string secret = directory.write("secret.txt", "hunter2 hunter2");
  std::filesystem::create_directory(directory.path("class"));
  std::filesystem::create_symlink(secret, directory.path("class/link.asm"));
  for (const std::string& name : Words{"../secret.txt", secret, "link.asm"}) {
    const std::string file =
        directory.write("class/spy.asm", ".ORIG x3000\n.INCLUDE \"" + name + "\"\n.END");
    for (const Words& command : {Words{"lc2", "grade", file}, {"ttt", "host", "--program", file}}) {
      Process& process = pipe("", command);
      EXPECT_EQ(process.await_exit(), 1);
      EXPECT_THAT(process.out + process.err,
                  AllOf(HasSubstr("outside the program's folder"), Not(HasSubstr("hunter2"))));
    }
  }
  start_server({"--games", directory.path("class")});
  EXPECT_THAT(server->await_err_line("not hosting spy"), HasSubstr("outside the program's folder"));
}

TEST_F(Workbench, AFailedGradeGivesTheCommandThatStopsAtTheFault) {
  patience = std::chrono::minutes(4);
  std::string text = lc2::read_file(TTT_SOURCE_DIR "/emu/programs/classic.asm");
  const std::string file =
      directory.write("my game.asm", text.replace(text.find("LD    R2, UPDATE_R2"), 19, "NOP"));
  const std::string rest = start({"lc2", "grade", file}).await_out_line("lc2 debug ");
  const std::string shown = run({"sh", "-c", bin + "/lc2 debug " + rest + " </dev/null"});
  EXPECT_THAT(shown, EndsWith("LD    R2, BOARD_POINTER\n"));
}

// The fenced blocks of a page of the docs, without their fences.
std::vector<std::string> blocks_in(const std::string& page) {
  std::vector<std::string> blocks;
  for (std::size_t at = 0; (at = page.find("\n```", at)) != std::string::npos;) {
    const std::size_t start = page.find('\n', at + 1) + 1;
    at = page.find("\n```", start) + 1;
    blocks.push_back(page.substr(start, at - start));
  }
  return blocks;
}

TEST_F(Workbench, TheCoursePageWorksAsWritten) {
  patience = std::chrono::minutes(4);
  const std::vector<std::string> blocks =
      blocks_in(lc2::read_file(TTT_SOURCE_DIR "/docs/course.md"));
  const auto grade = [&](const char* name, const std::string& source) {
    directory.write(name, source);
    Process& grader = pipe("", {"lc2", "grade", name});
    EXPECT_EQ(grader.await_exit(), 1);
    return grader.out;
  };
  std::filesystem::current_path(directory.path(""));
  const std::string starter =
      boost::replace_first_copy(output_of({"lc2", "starter"}), "TO_PRINTOUTCOME         .FILL #0",
                                "TO_PRINTOUTCOME .FILL PRINTOUTCOME");
  const auto with = [&](const std::string& code) {
    return boost::replace_first_copy(starter, "1, 2 or 3\n", "1, 2 or 3\n" + code);
  };
  EXPECT_THAT(grade("mine.asm", with(blocks.at(1))), HasSubstr(blocks.at(3)));
  EXPECT_THAT(grade("mine.asm", with(blocks.at(4))), Not(HasSubstr("PRINTOUTCOME")));

  const std::string classic = lc2::read_file(TTT_SOURCE_DIR "/emu/programs/classic.asm");
  const std::string report = grade(
      "practice.asm", boost::replace_first_copy(classic, "STR   R0, R2, #0", "STR   R0, R2, #1"));
  EXPECT_THAT(report, EndsWith(blocks.at(5)));
  std::string command = bin + '/' + report.substr(report.rfind("lc2 debug"));
  command.pop_back();
  std::string answers;
  std::istringstream session(blocks.at(6));
  for (std::string line; std::getline(session, line);) {
    if (line.starts_with("(lc2) ")) {
      command += " -x '" + line.substr(6) + "'";
    } else {
      answers += line + '\n';
    }
  }
  EXPECT_THAT(run({"sh", "-c", command}), EndsWith(answers));
  std::filesystem::current_path(bin);
}

TEST_F(Workbench, TheDebuggerPromptsWhenOnlyItsOutputIsAPipe) {
  Process debugger({.words = {"sh", "-c", bin + "/lc2 debug classic | cat"}, .on_terminal = true});
  debugger.await_out("(lc2) ");
  debugger.type("print PC\n").await_out("PC = x3000");
  debugger.await_out("(lc2) ");
  EXPECT_EQ(debugger.type("quit\n").await_exit(), 0);
}

TEST_F(Workbench, GradesAsCsvKeepEveryNameAsText) {
  std::filesystem::current_path(directory.path(""));
  directory.write("=1+1,\"x\".asm", "@SUM(A1)");
  Process& grader = start({"lc2", "grade", "--csv", "=1+1,\"x\".asm"});
  EXPECT_EQ(grader.await_exit(), 1);
  EXPECT_THAT(grader.out, HasSubstr("\r\n\"'=1+1,\"\"x\"\".asm\",\"FAILED\",\"assembly\","));
  std::filesystem::current_path(bin);
}

TEST_F(Workbench, TheDebuggerEditsLinesAndCanBeInterrupted) {
  const std::string file = directory.write(
      "busy.asm", ".ORIG x3000\nLEA R0, GO\nAGAIN PUTS\nBR AGAIN\nGO .STRINGZ \"going\"\n.END");
  Process& debugger = start({"lc2", "debug", file}, true);
  debugger.await_out("(lc2) ");
  debugger.type("pri\tAG\t\n").await_out("AGAIN = xF022");
  debugger.await_out("(lc2) ");
  debugger.type("\x1B[A\n").await_out("AGAIN = xF022");
  debugger.await_out("(lc2) ");
  debugger.type("c\n").await_out("goinggoing");
  debugger.signal(SIGINT);
  debugger.await_out("Interrupted.");
  debugger.await_out("(lc2) ");
  EXPECT_EQ(debugger.type("q\n").await_exit(), 0);
  EXPECT_FALSE(debugger.terminal_is_raw());
}

TEST_F(Workbench, AMatchIsDebuggedUpToItsLastKey) {
  start_server();
  Process& player = pipe("p 5 1", {"ttt", "solo"});
  const std::string match = player.await_err_line("match: ");
  EXPECT_EQ(player.await_exit(), 3);
  Process& debugger = pipe("continue\r\nreverse-step\r\nkeys 9\r\n", {"ttt", "debug", match});
  EXPECT_EQ(debugger.await_exit(), 1);
  std::ranges::replace(player.out, '\f', '\n');
  EXPECT_THAT(debugger.out, AllOf(HasSubstr(player.out), HasSubstr("The match goes no further."),
                                  HasSubstr("system/getc.asm:")));
  EXPECT_THAT(debugger.err, HasSubstr("not offered on a match"));
}

TEST_F(Workbench, AnUploadOutlivesItsServerInABackup) {
  start_server();
  expect_failure({"ttt", "host", "--program", sample("greeter.asm")}, "--uploads");
  start_server({"--uploads"});
  std::filesystem::create_directory(directory.path("parts"));
  directory.write("parts/pad.asm", std::string(70'000, '\n') + "PADDED HALT ; far down");
  directory.write("MINE.game", "seats { name: 'X' }");
  const std::string file = directory.write(
      "mine.asm", ".ORIG x3000\r\nGETC\r\nOUT\r\n.INCLUDE \"parts/pad.asm\"\r\n.END");
  Process& host = pipe("\x1B", {"ttt", "host", "--program", file});
  EXPECT_EQ(host.await_err_line("result: "), "none (played)");
  EXPECT_THAT(host.err, HasSubstr("can read the program's source"));

  output_of({"ttt-server", "--backup", directory.path("copy.db")});
  std::filesystem::remove_all(directory.path("parts"));
  start_server({"--store", directory.path("copy.db")});
  Process& debugger =
      pipe("break PADDED\ncontinue\n", {"ttt", "debug", host.await_err_line("match: ")});
  EXPECT_EQ(debugger.await_exit(), 0) << debugger.err;
  EXPECT_THAT(debugger.out, AllOf(HasSubstr("parts/pad.asm:70001"), HasSubstr("far down"),
                                  Not(HasSubstr("\x1B"))));
}

TEST_F(Cluster, AnUploadIsImportedAndPlaysOnWhenItsNodeDies) {
  start_server({"--uploads", "--store", directory.path("one.db")});
  Process& before = pipe("Ada\n", {"ttt", "host", "--raw", "--program", sample("greeter.asm")});
  EXPECT_EQ(before.await_exit(), 0);
  stop_server(SIGTERM);
  output_of({"ttt-server", "--import", directory.path("one.db"), "--store", first_url});
  start_nodes({"--uploads"});
  await_whole();
  EXPECT_EQ(output_of({"ttt", "replay", before.await_err_line("match: ")}), before.out);

  Process& host =
      start({"ttt", "host", "--program", TTT_SOURCE_DIR "/docs/examples/nim.asm"}).type("3");
  Process& guest =
      start({"ttt", "join", host.await_err_line("invite: "), "--server", nodes[2].address})
          .type("3");
  guest.await_out("O, take how many? [1-3] 3");
  Node& dying = owner();
  dying.process.reset();
  host.type("33");
  guest.type("3");
  EXPECT_EQ(guest.await_err_line("result: "), "X (played)");
}

}  // namespace
}  // namespace ttt::test
