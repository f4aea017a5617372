#include "cli/asciicast.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wrappers.pb.h>

#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

// Scripts move faster than anyone can watch.
constexpr std::uint32_t kShortestPauseMs = 250;

std::string json_string(const std::string& text) {
  google::protobuf::StringValue value;
  value.set_value(text);
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(value, &json);
  if (!status.ok()) throw std::runtime_error(status.ToString());
  return json;
}

// A recording holds what reaches the screen, after the terminal driver has added returns.
std::string as_recorded(std::string_view display) {
  std::string recorded;
  for (const char byte : lc2::display_for_terminal(display)) {
    if (byte == '\n') recorded += '\r';
    recorded += byte;
  }
  return recorded;
}

}  // namespace

std::string to_asciicast(const v1::Opened& match, std::string_view display,
                         std::span<const v1::Step> steps) {
  std::string cast =
      fmt::format(R"({{"version": 2, "width": 80, "height": 24, "timestamp": {}, "title": {}}})"
                  "\n",
                  match.created_unix_ms() / 1000,
                  json_string(lc2::printable(match.game() + " " + match.match())));
  std::uint64_t elapsed_ms = 0;
  std::size_t start = 0;
  for (const v1::Step& step : steps) {
    if (&step != steps.data()) elapsed_ms += std::max(step.thinking_ms(), kShortestPauseMs);
    const std::size_t end = std::clamp<std::size_t>(step.display_end(), start, display.size());
    cast += fmt::format("[{}.{:03}, \"o\", {}]\n", elapsed_ms / 1000, elapsed_ms % 1000,
                        json_string(as_recorded(display.substr(start, end - start))));
    start = end;
  }
  return cast;
}

}  // namespace ttt::cli
