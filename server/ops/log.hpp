#pragma once

#include <memory>
#include <string>

#include <spdlog/fwd.h>

namespace ttt::server {

// A log on stderr that never makes its caller wait: if stderr cannot keep up, lines are dropped.
// `format` is "text" or "json". Destroying it gives the last lines a moment to get out.
std::shared_ptr<spdlog::logger> make_log(const std::string& level, const std::string& format);

}  // namespace ttt::server
