// ttt-load's command line.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "load/plan.hpp"

namespace ttt::load {

struct Arguments {
  enum class Command { kRun, kMerge, kCompare };

  Command command = Command::kRun;
  Plan plan{.servers = "127.0.0.1:7306"};
  std::vector<std::string> conditions;
  std::vector<std::string> files;
  std::string ca_file;
  std::string metrics_url;
  std::string report_file;
  double start_at = 0;
  bool finds_rate = false;
  bool finds_matches = false;
  bool tls = false;
  bool json = false;
};

// Gives an exit code instead if there is nothing to do.
std::variant<Arguments, int> read_arguments(int argc, char** argv);

}  // namespace ttt::load
