// Lines of text, as the bytes that draw them over whatever a terminal shows, so nothing flickers.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ttt::cli {

struct Look {
  std::size_t columns = 80;
  std::size_t rows = 24;
  bool has_colour = false;
  bool has_unicode = false;
};

inline constexpr const char* kBold = "1";
inline constexpr const char* kFaint = "2";
inline constexpr const char* kWarning = "33";
inline constexpr const char* kUrgent = "1;32";

class Canvas {
 public:
  explicit Canvas(const Look& look) : look_(look) {}

  std::string styled(std::string_view text, const char* style) const;

  // It may be styled, and is cut at the window's edge.
  void add(const std::string& line);
  // Broken between words.
  void add_text(std::string_view text, const char* style);
  // One row of what the keys do: the last hint, after as many of the others as fit.
  void add_hints(std::span<const std::string> hints);
  // The terminal wraps it, so that it is copied as one line.
  void add_copyable(std::string_view text);
  void add(const Canvas& below);
  // Drops lines from the end, or adds empty ones.
  void set_rows(std::size_t rows);

  std::size_t rows() const { return rows_; }
  std::string bytes() const;

 private:
  struct Line {
    std::string bytes;
    std::size_t rows;
  };

  Look look_;
  std::vector<Line> lines_;
  std::size_t rows_ = 0;
};

}  // namespace ttt::cli
