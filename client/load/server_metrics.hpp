// --metrics: what a run cost the server, by its own account.
#pragma once

#include <map>
#include <string>

#include "load/report.hpp"

namespace ttt::load {

using Metrics = std::map<std::string, double>;  // Those that have no labels.

// An https URL is checked against `ca_file`, or the system's certificates. Throws
// std::runtime_error.
Metrics fetch_metrics(const std::string& url, const std::string& ca_file);

ServerFigures figures_between(Metrics before, Metrics after);

}  // namespace ttt::load
