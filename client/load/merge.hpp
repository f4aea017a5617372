#pragma once

#include "load/report.hpp"

namespace ttt::load {

// For generators that ran at the same time. Throws std::runtime_error if they did not.
Report merge(const std::vector<std::string>& files);

}  // namespace ttt::load
