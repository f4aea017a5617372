// `ttt admin`: passes a command to a server's socket, and prints what it says.
#include <unistd.h>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "lc2/files.hpp"
#include "lc2/local_socket.hpp"

namespace ttt::cli {
namespace {

constexpr std::chrono::seconds kPatience{30};
constexpr std::size_t kLongestReply = 4 << 20;

std::string ask(const std::string& socket, const std::string& command) try {
  const lc2::LocalSocket server = lc2::LocalSocket::connect(socket);
  server.send_last(command, kPatience);
  return server.read_to_end(kLongestReply, kPatience);
} catch (const std::system_error& error) {
  const bool is_forbidden = error.code() == std::errc::permission_denied;
  throw std::runtime_error(
      fmt::format("cannot reach a server at {}: {}; {}", socket, error.code().message(),
                  is_forbidden ? "only its own user and root may"
                               : "it must be running with --admin and that path"));
}

}  // namespace

int run_admin(const std::string& socket, const std::vector<std::string>& words) {
  std::string command;
  for (const std::string& word : words) command += word + '\n';
  const std::string reply = ask(socket, command);
  if (reply.size() < 2 || reply[0] < '0' || reply[0] > '2' || reply[1] != '\n') {
    throw std::runtime_error(socket + " is not the --admin socket of a ttt-server");
  }
  const std::string_view text = std::string_view(reply).substr(2);
  reply[0] == '0' ? lc2::write_all(STDOUT_FILENO, text, "the answer") : note(text);
  return reply[0] - '0';
}

}  // namespace ttt::cli
