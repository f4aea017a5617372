// The log on stderr. Writing to it never waits: if stderr cannot keep up, old lines are dropped.
#pragma once

#include <memory>
#include <string>

#include <spdlog/fwd.h>

namespace spdlog::details {
class thread_pool;
}

namespace ttt::server {

class Log {
 public:
  // `format` is "text" or "json".
  Log(const std::string& level, const std::string& format);

  // Gives the last lines a moment to get out.
  ~Log();
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;

  const std::shared_ptr<spdlog::logger>& logger() const { return logger_; }

 private:
  std::shared_ptr<spdlog::details::thread_pool> writer_;
  std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace ttt::server
