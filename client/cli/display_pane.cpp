#include "cli/display_pane.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "lc2/text.hpp"

namespace ttt::cli {
namespace {

constexpr std::size_t kMostLines = 1000;
constexpr std::size_t kLongestLine = 1000;
constexpr std::size_t kTabWidth = 8;

struct Picture {
  std::size_t first;
  std::size_t size;
};

bool is_drawing(const std::string& line) {
  const auto are_letters = [](char a, char b) {
    return std::isalpha(a) != 0 && std::isalpha(b) != 0;
  };
  return !line.empty() && std::ranges::adjacent_find(line, are_letters) == line.end();
}

// Runs of three or more lines with no words in them. No game's rules are assumed.
std::vector<Picture> find_pictures(std::span<const std::string> lines) {
  std::vector<Picture> pictures;
  for (auto at = lines.begin(); at != lines.end();) {
    const auto first = std::find_if(at, lines.end(), is_drawing);
    at = std::find_if_not(first, lines.end(), is_drawing);
    if (at - first >= 3) {
      pictures.push_back(
          {static_cast<std::size_t>(first - lines.begin()), static_cast<std::size_t>(at - first)});
    }
  }
  return pictures;
}

}  // namespace

void DisplayPane::write(std::string_view bytes) {
  usual_.read(bytes);
  for (const char byte : bytes) put(lc2::safe_display_byte(byte));
}

void DisplayPane::put(char byte) {
  if (byte == '\f') lines_.clear();
  if (byte == '\f' || byte == '\n' || column_ >= kLongestLine) {
    if (lines_.size() == kMostLines) lines_.pop_front();
    lines_.emplace_back();
    column_ = 0;
  }
  if (byte == '\r') column_ = 0;
  if (byte == '\b' && column_ > 0) --column_;
  if (byte == '\t') column_ += kTabWidth - column_ % kTabWidth;
  if (byte < ' ') return;
  std::string& line = lines_.back();
  if (line.size() <= column_) line.resize(column_ + 1, ' ');
  line[column_++] = byte;
}

std::vector<std::string> DisplayPane::view(std::size_t width, std::size_t height) const {
  std::vector<std::string> lines;
  for (const std::string& line : lines_) {
    for (std::size_t at = 0; at == 0 || at < line.size(); at += width) {
      lines.push_back(line.substr(at, width));
    }
  }
  if (lines.back().empty()) lines.pop_back();
  const auto erase = [&](std::size_t first, std::size_t count) {
    const auto from = lines.begin() + static_cast<std::ptrdiff_t>(first);
    lines.erase(from, from + static_cast<std::ptrdiff_t>(count));
  };

  std::size_t pinned = 0;
  if (const std::vector<Picture> pictures = find_pictures(lines); !pictures.empty()) {
    const Picture latest = pictures.back();
    const bool is_redrawn = std::ranges::count(pictures, latest.size, &Picture::size) > 1;
    const std::size_t excess = lines.size() - std::min(lines.size(), height);
    erase(0, is_redrawn ? latest.first : std::min(latest.first, excess));
    pinned = latest.size;
    // Too tall a board loses its spacing, and then its rules, before any row with a square in it.
    for (const char* filler : {" |", " |-+"}) {
      if (pinned + 1 < height) break;
      const auto is_filler = [&](const std::string& line) {
        return line.find_first_not_of(filler) == std::string::npos;
      };
      const auto end = lines.begin() + static_cast<std::ptrdiff_t>(pinned);
      const auto kept_end = std::remove_if(lines.begin(), end, is_filler);
      pinned = kept_end - lines.begin();
      lines.erase(kept_end, end);
    }
    pinned = std::min(pinned, height);
  }
  if (lines.size() > height) erase(pinned, lines.size() - height);
  return lines;
}

}  // namespace ttt::cli
