#include "end_to_end/fixture.hpp"

namespace ttt::test {

void Programs::TearDown() {
  processes_.remove_if([this](const Process& process) { return &process != server; });
  if (server == nullptr) return;
  server->signal(SIGTERM);
  EXPECT_EQ(server->await_exit(), 0) << server->err;
}

Process& Programs::start(Words words, bool on_terminal) {
  words.front().insert(0, bin + '/');
  Words variables = environment;
  variables.push_back("TTT_SERVER=" + address);
  return processes_.emplace_back(Process::Command{words, variables, on_terminal, patience});
}

std::string Programs::output_of(Words words) {
  Process& process = pipe("", std::move(words));
  EXPECT_EQ(process.await_exit(), 0) << process.err;
  return process.out;
}

std::string Programs::run(const Words& words) {
  Process process({.words = words, .patience = std::chrono::minutes(5)});
  EXPECT_EQ(process.end_input().await_exit(), 0) << process.out << process.err;
  return process.out;
}

void Programs::expect_failure(Words words, std::string_view message, int exit_code) {
  Process& process = pipe("", std::move(words));
  EXPECT_EQ(process.await_exit(), exit_code) << process.err;
  EXPECT_EQ(process.out, "");
  EXPECT_THAT(process.err, HasSubstr(message));
  EXPECT_EQ(std::ranges::count(process.err, '\n'), 1) << process.err;
}

void Programs::start_server(const Words& flags) {
  processes_.remove_if([this](const Process& process) { return &process == server; });
  Words words{"ttt-server", "--listen", address, "--http", http_address};
  if (std::ranges::count(flags, "--threads") == 0) words.insert(words.end(), {"--threads", "2"});
  words.insert(words.end(), flags.begin(), flags.end());
  server = &start(words);
  address = server->await_out_line("listening tcp ");
  http_address = server->await_out_line("listening http ");
}

int Programs::stop_server(int signal_number) {
  server->signal(signal_number);
  return std::exchange(server, nullptr)->await_exit();
}

std::string Programs::play_a_game(const Words& flags) {
  const auto with_flags = [&](Words words) {
    words.insert(words.end(), flags.begin(), flags.end());
    return words;
  };
  Process& host = pipe("1 2 7\n", with_flags({"ttt", "host"}));
  Process& guest = pipe("4 5 6\n", with_flags({"ttt", "join", host.await_err_line("invite: ")}));
  for (Process* player : {&host, &guest}) {
    EXPECT_EQ(player->await_exit(), 0) << player->err;
    EXPECT_EQ(player->out, classic_display("142576"));
  }
  return host.await_err_line("match: ");
}

}  // namespace ttt::test
