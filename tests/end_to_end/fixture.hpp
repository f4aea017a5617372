// Runs the real programs, on loopback ports of their own, with state in a temporary folder.
#pragma once

#include <csignal>
#include <list>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/node.hpp"
#include "support/process.hpp"
#include "support/socket.hpp"
#include "support/temporary_directory.hpp"

namespace ttt::test {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Words = std::vector<std::string>;

class Programs : public testing::Test {
 protected:
  // A server that is still running must stop cleanly, which is when a sanitizer reports leaks.
  void TearDown() override;

  // The first word is one of our programs.
  Process& start(Words words, bool on_terminal = false);
  // Starts it with all of its input.
  Process& pipe(std::string_view input, Words words) {
    return start(std::move(words)).type(input).end_input();
  }
  // The output of a program that must succeed.
  std::string output_of(Words words);
  // The same for any other command.
  static std::string run(const Words& words);
  // Checks for the exit code, no output, and one line on stderr.
  void expect_failure(Words words, std::string_view message, int exit_code = 1);

  // A later one takes the same ports.
  void start_server(const Words& flags = {});
  int stop_server(int signal_number);

  // Plays 1 4 2 5 7 6 through pipes, and returns the match's ID.
  std::string play_a_game(const Words& flags = {});

  double metric(const std::string& name) const { return read_metric(http_address, name); }

  std::string bin = bin_dir();
  TemporaryDirectory directory;
  Words environment{"XDG_STATE_HOME=" + directory.path("state"), "TERM=xterm", "USER=ada"};
  std::chrono::seconds patience = Process::Command().patience;
  Process* server = nullptr;
  std::string address = "127.0.0.1:0";
  std::string http_address = "127.0.0.1:0";

 private:
  std::list<Process> processes_;
};

}  // namespace ttt::test
