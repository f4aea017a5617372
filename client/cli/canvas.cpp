#include "cli/canvas.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

// At the very edge it would erase the last character instead, so a full line has none.
constexpr const char* kEraseRest = "\x1B[K";

std::string unstyled(std::string line) {
  for (std::size_t at = 0; (at = line.find('\x1B', at)) != std::string::npos;)
    line.erase(at, line.find('m', at) + 1 - at);
  return line;
}

}  // namespace

std::string Canvas::styled(std::string_view text, const char* style) const {
  return look_.has_colour ? fmt::format("\x1B[{}m{}\x1B[0m", style, text) : std::string(text);
}

void Canvas::add(const std::string& line) {
  lines_.push_back({line + (columns_of(unstyled(line)) < look_.columns ? kEraseRest : ""), 1});
  ++rows_;
}

void Canvas::add_text(std::string_view text, const char* style) {
  const std::string whole = lc2::printable(text);
  const std::string_view gap = whole.find("   ") == std::string::npos ? " " : "   ";
  std::string_view rest = whole;
  for (;;) {
    const std::size_t end =
        columns_of(rest) > look_.columns ? rest.rfind(gap, look_.columns) : std::string_view::npos;
    add(styled(rest.substr(0, end), style));
    if (end == std::string_view::npos) return;
    rest.remove_prefix(end + gap.size());
  }
}

void Canvas::add_copyable(std::string_view text) {
  const std::string line = lc2::printable(text);
  const std::size_t width = std::max<std::size_t>(columns_of(line), 1);
  lines_.push_back(
      {fmt::format("\x1B[?7h{}{}\x1B[?7l", line, width % look_.columns == 0 ? "" : kEraseRest),
       1 + (width - 1) / look_.columns});
  rows_ += lines_.back().rows;
}

void Canvas::add(const Canvas& below) {
  lines_.insert(lines_.end(), below.lines_.begin(), below.lines_.end());
  rows_ += below.rows_;
}

std::string Canvas::bytes() const {
  std::string frame = "\x1B[H\x1B[?7l";
  std::size_t drawn = 0;
  for (const Line& line : lines_) {
    if (drawn + line.rows > look_.rows) break;
    frame += (drawn == 0 ? "" : "\r\n") + line.bytes;
    drawn += line.rows;
  }
  return frame + (drawn < look_.rows ? "\r\n\x1B[J" : "") + "\x1B[?7h";
}

}  // namespace ttt::cli
