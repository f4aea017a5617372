// A real ttt-server in a cluster. It keeps its ports when it is started again.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace ttt::test {

// The folder of the programs under test: this build's, unless the variable TTT_BIN_DIR names
// another.
std::string bin_dir();

struct Node {
  // Kills the last one first, if need be. It does not wait, so that several can start together.
  void launch(const std::string& store, const std::vector<std::string>& flags = {});
  void await_ready();
  double metric(const std::string& name) const;

  std::string bin = bin_dir();
  std::optional<Process> process;
  std::string address = "127.0.0.1:0";
  std::string http_address = "127.0.0.1:0";
};

// Asks again and again, for a minute at most.
void await_true(const std::function<bool()>& condition);

double read_metric(const std::string& http_address, const std::string& name);

}  // namespace ttt::test
