// A line chart as self-contained SVG, legible on a light or a dark page.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ttt::load {

struct Chart {
  struct Axis {
    std::function<std::string(double)> label;
    bool is_logarithmic = false;
  };

  struct Series {
    std::string name;
    std::vector<std::pair<double, double>> points;
    bool has_dots = false;
  };

  std::string title;
  std::string x_title;
  Axis x;
  Axis y;
  std::vector<Series> series;
};

std::string to_svg(const Chart& chart);

std::string escape_markup(std::string_view text);

// 1500 as "1.5k".
std::string format_count(double count);

}  // namespace ttt::load
