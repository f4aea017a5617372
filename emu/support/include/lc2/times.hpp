// Lengths of time as people write them in options: 500ms, 30s, 10m, 24h or 7d.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace lc2 {

// A bare number counts in `bare_unit`. Throws std::invalid_argument.
std::chrono::duration<double> parse_time(std::string_view text, std::chrono::milliseconds min,
                                         std::chrono::milliseconds max,
                                         std::string_view bare_unit = "s");

std::string format_time(std::chrono::milliseconds duration);

}  // namespace lc2
