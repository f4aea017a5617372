#include "lc2/times.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

#include "lc2/text.hpp"

namespace lc2 {
namespace {

using namespace std::chrono_literals;
using Duration = std::chrono::milliseconds;

constexpr auto kUnits = std::to_array<std::pair<std::string_view, Duration>>(
    {{"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}});

}  // namespace

std::string format_time(Duration duration) {
  if (duration == 0s) return "0";
  const auto& [name, unit] =
      *std::ranges::find_if(kUnits, [&](const auto& each) { return duration % each.second == 0s; });
  return fmt::format("{}{}", duration / unit, name);
}

std::chrono::duration<double> parse_time(std::string_view text, Duration min, Duration max,
                                         std::string_view bare_unit) {
  double count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  const std::string name = end == text.end() ? std::string(bare_unit)
                                             : to_lower({end + (*end == ' ' ? 1 : 0), text.end()});
  const auto* unit = std::ranges::find(kUnits, name, [](const auto& each) { return each.first; });
  if (error == std::errc() && unit != kUnits.end() && unit->second * count >= min &&
      unit->second * count <= max && std::isfinite(count)) {
    return unit->second * count;
  }
  throw std::invalid_argument(
      fmt::format("'{}' is not a time from {} to {}, written like 500ms, 30s, 10m, 24h or 7d", text,
                  format_time(min), format_time(max)));
}

}  // namespace lc2
