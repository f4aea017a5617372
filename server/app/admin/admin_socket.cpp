#include "admin/admin_socket.hpp"

#include <sstream>

#include <fmt/format.h>

namespace ttt::server {
namespace {

constexpr std::size_t kLongestCommand = 4096;
constexpr std::chrono::seconds kPatience{2};

bool is_left_over(const std::filesystem::path& path) try {
  lc2::LocalSocket::connect(path);
  return false;
} catch (const std::system_error& error) {
  std::error_code absent;
  return error.code() == std::errc::connection_refused && is_socket(symlink_status(path, absent));
}

lc2::LocalSocket listen_at(const std::filesystem::path& path) try {
  if (is_left_over(path)) remove(path);
  return lc2::LocalSocket::listen(path);
} catch (const std::system_error& error) {
  const bool is_taken = error.code() == std::errc::address_in_use;
  throw std::runtime_error(
      fmt::format("cannot make the socket {}: {}; choose another path with --admin", path.native(),
                  is_taken ? "another server or a file has that name" : error.code().message()));
}

std::string reply_to(const std::string& command, const AdminSocket::Handler& handler) try {
  std::vector<std::string> words;
  std::istringstream lines(command);
  for (std::string word; std::getline(lines, word);) words.push_back(word);
  return "0\n" + handler(words);
} catch (const std::invalid_argument& error) {
  return std::string("2\n") + error.what();
} catch (const std::exception& error) {
  return std::string("1\n") + error.what();
}

}  // namespace

AdminSocket::AdminSocket(std::filesystem::path path)
    : path_(std::move(path)), listener_(listen_at(path_)) {}

AdminSocket::~AdminSocket() {
  listener_.shut_down();
  if (thread_.joinable()) thread_.join();
  std::error_code ignored;
  remove(path_, ignored);
}

void AdminSocket::start(Handler handler) {
  thread_ = std::thread([this, handler = std::move(handler)] {
    while (const std::optional<lc2::LocalSocket> client = listener_.accept()) {
      try {
        client->send_last(reply_to(client->read_to_end(kLongestCommand, kPatience), handler),
                          kPatience);
      } catch (const std::system_error&) {
        continue;  // It hung up or fell silent, so there is nobody to tell.
      }
    }
  });
}

}  // namespace ttt::server
