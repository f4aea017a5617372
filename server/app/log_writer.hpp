#pragma once

#include <memory>
#include <string>

#include "model/log.hpp"

namespace ttt::server {

// A log on stderr that never makes its caller wait: if stderr cannot keep up, lines are dropped.
// `format` is "text" or "json". Destroying it gives the last lines a moment to get out.
Log make_log(const std::string& level, const std::string& format);

}  // namespace ttt::server
