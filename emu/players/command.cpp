#include "lc2/players/command.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include "lc2/text.hpp"

namespace lc2::players {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

Command::Pipe::Pipe() {
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
}

Command::Pipe::~Pipe() {
  close(0);
  close(1);
}

void Command::Pipe::close(int end) {
  if (ends.at(end) >= 0) ::close(std::exchange(ends.at(end), -1));
}

Command::Command(std::span<const std::string> words) {
  std::vector<std::string> copies(words.begin(), words.end());
  std::vector<char*> arguments(copies.size() + 1);
  std::ranges::transform(copies, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, to_player_.ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, from_player_.ends[1], STDOUT_FILENO);
  // Otherwise the player would hold our connection to the server open.
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  const int error =
      posix_spawnp(&process_, arguments.front(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(),
                            "cannot run " + printable(words.front()));
  }
  from_player_.close(1);
  // We keep both ends of this pipe, and never block on it, since a player need not read.
  fcntl(to_player_.ends[1], F_SETFL, O_NONBLOCK);
}

Command::~Command() {
  to_player_.close(1);
  const Clock::time_point until = Clock::now() + 500ms;
  while (!has_ended_ && Clock::now() < until && read_more(until)) printed_.clear();
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Command::ask(std::string position) {
  position_ = std::move(position);
  std::ignore = write(to_player_.ends[1], position_.data(), position_.size());
}

std::optional<Answer> Command::await_answer(std::chrono::milliseconds patience) {
  const Clock::time_point until = Clock::now() + patience;
  std::size_t end = 0;
  while ((end = printed_.find('\n')) == std::string::npos && printed_.size() <= kLongestAnswer) {
    if (has_ended_ && printed_.empty()) return Answer{.fault = "ended before the match did"};
    if (has_ended_) break;
    if (!read_more(until)) return std::nullopt;
  }
  const std::string line = printed_.substr(0, end);
  printed_.erase(0, line.size() + 1);
  return judge_answer(line, position_);
}

bool Command::read_more(Clock::time_point until) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now());
  pollfd readable{descriptor(), POLLIN};
  if (poll(&readable, 1, static_cast<int>(std::max(left, 0ms).count())) <= 0) return false;
  std::array<char, 256> bytes{};
  const ssize_t count = read(descriptor(), bytes.data(), bytes.size());
  has_ended_ = count <= 0;
  if (!has_ended_) printed_.append(bytes.data(), count);
  return true;
}

}  // namespace lc2::players
