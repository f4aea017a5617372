// A PostgreSQL server of a test's own, in a temporary folder and on a free loopback port.
#pragma once

#include <optional>
#include <string>

#include "support/process.hpp"
#include "support/temporary_directory.hpp"

namespace ttt::test {

class Postgres {
 public:
  static constexpr const char* kPassword = "open-sesame";

  Postgres();
  ~Postgres();
  Postgres(const Postgres&) = delete;
  Postgres& operator=(const Postgres&) = delete;

  void start();
  void crash();
  // Only after `crash`. It starts again as a copy of the other, and follows its log.
  void become_standby_of(const Postgres& primary);

  std::uint16_t port() const { return port_; }
  // By another port, if something stands in between.
  std::string url(std::optional<std::uint16_t> port = std::nullopt) const;
  pid_t pid() const { return process_->pid(); }

  // The first value that the last statement gives, or nothing. Throws if any fails.
  std::string sql(const std::string& statements) const;
  std::int64_t count(const std::string& query) const { return std::stoll(sql(query)); }

 private:
  void run_initdb() const;
  Process::Command command(const std::string& program,
                           const std::vector<std::string>& arguments) const;

  TemporaryDirectory directory_;
  std::uint16_t port_;
  std::optional<Process> process_;
};

std::uint16_t free_port();

}  // namespace ttt::test
