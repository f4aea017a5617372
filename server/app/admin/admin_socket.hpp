// A Unix socket that only its owner can use. Each connection sends a command, one word a line,
// and gets the exit code on a line of its own, followed by the text to print.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "lc2/local_socket.hpp"

namespace ttt::server {

class AdminSocket {
 public:
  // Called on this socket's own thread. It throws std::invalid_argument for wrong usage, and
  // anything else for a failure.
  using Handler = std::function<std::string(const std::vector<std::string>& words)>;

  // Throws std::runtime_error. A socket that a dead server left there is replaced.
  explicit AdminSocket(std::filesystem::path path);
  ~AdminSocket();
  AdminSocket(const AdminSocket&) = delete;
  AdminSocket& operator=(const AdminSocket&) = delete;

  void start(Handler handler);

 private:
  std::filesystem::path path_;
  lc2::LocalSocket listener_;
  std::thread thread_;
};

}  // namespace ttt::server
