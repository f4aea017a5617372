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

// A terminal would pile what does not fit into its last column. Styles are all kept.
std::string cut_to(std::size_t columns, std::string_view line) {
  std::string kept;
  for (std::size_t used = 0; !line.empty();) {
    std::size_t size = 1;
    const bool is_style = line.front() == '\x1B';
    if (is_style) size = std::min(line.find('m'), line.size() - 1) + 1;
    while (size < line.size() && (line[size] & 0xC0) == 0x80) ++size;
    if (!is_style) used += columns_of(line.substr(0, size));
    if (is_style || used <= columns) kept += line.substr(0, size);
    line.remove_prefix(size);
  }
  return kept;
}

}  // namespace

std::string Canvas::styled(std::string_view text, const char* style) const {
  return look_.has_colour ? fmt::format("\x1B[{}m{}\x1B[0m", style, text) : std::string(text);
}

void Canvas::add(const std::string& line) {
  const std::size_t width = columns_of(unstyled(line));
  lines_.push_back({width < look_.columns ? line + kEraseRest : cut_to(look_.columns, line), 1});
  ++rows_;
}

void Canvas::add_text(std::string_view text, const char* style) {
  const std::string whole = lc2::printable(text);
  std::string_view rest = whole;
  while (columns_of(rest) > look_.columns) {
    const std::size_t fits = std::max<std::size_t>(cut_to(look_.columns, rest).size(), 1);
    const std::size_t space = rest.rfind(' ', fits);
    const bool is_one_word = space == std::string_view::npos;
    add(styled(lc2::printable(rest.substr(0, is_one_word ? fits : space)), style));
    rest.remove_prefix(is_one_word ? fits : space + 1);
  }
  add(styled(lc2::printable(rest), style));
}

void Canvas::add_hints(std::span<const std::string> hints) {
  constexpr std::string_view kGap = "   ";
  if (hints.empty()) return;
  std::string line;
  for (const std::string& hint : hints.first(hints.size() - 1)) {
    if (line.size() + hint.size() + kGap.size() + hints.back().size() <= look_.columns)
      line.append(hint).append(kGap);
  }
  add(styled(line + hints.back(), kFaint));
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

void Canvas::set_rows(std::size_t rows) {
  for (; rows_ > rows; lines_.pop_back()) rows_ -= lines_.back().rows;
  while (rows_ < rows) add("");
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
