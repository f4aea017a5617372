// --metrics: what a run cost the server, by its own account.
#pragma once

#include <map>
#include <string>
#include <thread>

#include "load/report.hpp"

namespace ttt::load {

// Reads the metrics again and again, on a thread of its own.
class MetricsWatcher {
 public:
  // An https URL is checked against `ca_file`, or the system's certificates. This and `finish`
  // throw std::runtime_error if the metrics cannot be read.
  MetricsWatcher(std::string url, std::string ca_file);

  ServerFigures finish(const Report& report);

 private:
  using Metrics = std::map<std::string, double>;  // Those that have no labels.

  void read();
  void watch(const std::stop_token& stop);

  std::string url_;
  std::string ca_file_;
  std::map<double, Metrics> readings_;  // By time, in seconds since 1970.
  std::jthread thread_;
};

}  // namespace ttt::load
