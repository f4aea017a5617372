#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "lc2/files.hpp"

namespace ttt::test {
namespace {

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

std::array<int, 2> make_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "pipe2");
  return ends;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t at = 0; at < strings.size(); ++at) pointers[at] = strings[at].data();
  return pointers;
}

}  // namespace

Process::Process(const Command& command) : patience_(command.patience) {
  std::signal(SIGPIPE, SIG_IGN);
  Command own = command;
  for (const char* name : {"PATH", "TSAN_OPTIONS"}) {
    if (const char* value = std::getenv(name)) {
      own.environment.push_back(fmt::format("{}={}", name, value));
    }
  }
  const std::vector<char*> arguments = pointers_to(own.words);
  const std::vector<char*> environment = pointers_to(own.environment);

  std::array<int, 3> theirs{};
  if (command.on_terminal) {
    const winsize size{.ws_row = 24, .ws_col = 80};
    checked(openpty(&input_, theirs.data(), nullptr, nullptr, &size), "openpty");
    fcntl(input_, F_SETFD, FD_CLOEXEC);
    output_ = fcntl(input_, F_DUPFD_CLOEXEC, 0);
    theirs = {theirs[0], dup(theirs[0]), dup(theirs[0])};
  } else {
    const auto in = make_pipe();
    const auto to_out = make_pipe();
    const auto to_err = make_pipe();
    theirs = {in[0], to_out[1], to_err[1]};
    input_ = in[1];
    output_ = to_out[0];
    errors_ = to_err[0];
  }

  pid_ = checked(fork(), "fork");
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const int number : {SIGPIPE, SIGINT, SIGTSTP}) std::signal(number, SIG_DFL);
    if (command.on_terminal) {
      setsid();
      ioctl(theirs[0], TIOCSCTTY, 0);
    }
    for (int descriptor = 0; descriptor < 3; ++descriptor) dup2(theirs[descriptor], descriptor);
    close_range(3, ~0U, 0);
    execvpe(arguments[0], arguments.data(), environment.data());
    _exit(127);
  }
  for (const int descriptor : theirs) close(descriptor);
}

Process::~Process() {
  if (!exit_code_) {
    signal(SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  for (const int descriptor : {input_, output_, errors_}) close(descriptor);
}

Process& Process::type(std::string_view keys) {
  try {
    lc2::write_all(input_, keys, "keys");
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::broken_pipe) throw;  // It may rightly have ended without them.
  }
  return *this;
}

Process& Process::end_input() {
  close(std::exchange(input_, -1));
  return *this;
}

void Process::signal(int number) const {
  if (!exit_code_) kill(pid_, number);
}

bool Process::read_some() {
  if (output_ < 0 && errors_ < 0) return false;
  std::array<pollfd, 2> waits{{{output_, POLLIN}, {errors_, POLLIN}}};
  poll(waits.data(), waits.size(), 1000);
  const auto take = [](const pollfd& wait, int& descriptor, std::string& text) {
    if (wait.revents == 0) return;
    std::array<char, 65536> buffer{};
    const ssize_t size = read(descriptor, buffer.data(), buffer.size());
    size > 0 ? void(text.append(buffer.data(), size)) : void(close(std::exchange(descriptor, -1)));
  };
  take(waits[0], output_, out);
  take(waits[1], errors_, err);
  return true;
}

void Process::await(const std::function<bool()>& condition, std::string_view what) {
  const auto deadline = std::chrono::steady_clock::now() + patience_;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline || !read_some()) {
      throw std::runtime_error(
          fmt::format("waited in vain for '{}'\nstdout: {:?}\nstderr: {}", what, out, err));
    }
  }
}

void Process::await_out(std::string_view text) {
  await([&] { return out.find(text, out_seen_) != std::string::npos; }, text);
  out_seen_ = out.find(text, out_seen_) + text.size();
}

std::string Process::await_line(const std::string& text, std::string_view start) {
  await([&] { return text.find('\n', text.find(start)) != std::string::npos; }, start);
  const std::size_t from = text.find(start) + start.size();
  return text.substr(from, text.find('\n', from) - from);
}

std::string Process::await_out_line(std::string_view start) {
  return await_line(out, start);
}

std::string Process::await_err_line(std::string_view start) {
  return await_line(err, start);
}

int Process::await_exit() {
  if (!exit_code_) {
    await([this] { return output_ < 0 && errors_ < 0; }, "its exit");
    int status = 0;
    checked(waitpid(pid_, &status, 0), "waitpid");
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return *exit_code_;
}

void Process::await_stop() const {
  checked(waitpid(pid_, nullptr, WUNTRACED), "waitpid");
}

bool Process::terminal_is_raw() const {
  termios settings{};
  checked(tcgetattr(input_, &settings), "tcgetattr");
  return (settings.c_lflag & (ICANON | ECHO)) != (ICANON | ECHO);
}

void Process::resize(unsigned short rows, unsigned short columns) const {
  const winsize size{.ws_row = rows, .ws_col = columns};
  checked(ioctl(input_, TIOCSWINSZ, &size), "TIOCSWINSZ");
}

}  // namespace ttt::test
