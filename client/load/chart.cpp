#include "load/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

namespace ttt::load {
namespace {

constexpr double kLeft = 70;
constexpr double kRight = 730;
constexpr double kTop = 44;
constexpr double kBottom = 260;

// Distinct to colour-blind eyes too.
constexpr std::array kColours{"#2f7ed8", "#e08a00", "#c9569b", "#009e73"};

// An axis widened to round figures, and mapped onto the page.
class Scale {
 public:
  Scale(const Chart::Axis& axis, const std::vector<double>& values, double from, double to)
      : is_logarithmic_(axis.is_logarithmic), from_(from), to_(to) {
    const double most = values.empty() ? 1 : position(std::ranges::max(values));
    if (is_logarithmic_) {
      low_ = values.empty() ? 0 : std::floor(position(std::ranges::min(values)));
    } else if (most > 0) {
      step_ = std::pow(10, std::floor(std::log10(most)) - 1);
      for (const double factor : {2.0, 2.5, 2.0, 2.0}) step_ *= most / step_ > 6 ? factor : 1;
    }
    steps_ = std::max(1, static_cast<int>(std::ceil((most - low_) / step_ - 0.02)));
  }

  std::vector<double> ticks() const {
    std::vector<double> values;
    for (int at = 0; at <= steps_; ++at) {
      values.push_back(is_logarithmic_ ? std::pow(10, low_ + at) : at * step_);
    }
    return values;
  }

  double operator()(double value) const {
    return from_ + (to_ - from_) * (position(value) - low_) / (steps_ * step_);
  }

 private:
  double position(double value) const {
    return is_logarithmic_ ? std::log10(std::max(value, 1.0)) : value;
  }

  bool is_logarithmic_;
  double from_;
  double to_;
  double low_ = 0;
  double step_ = 1;
  int steps_ = 1;
};

std::string text_at(double x, double y, std::string_view attributes, std::string_view text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes,
                     escape_markup(text));
}

std::string grid_line(double x1, double y1, double x2, double y2) {
  return fmt::format(
      "<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='#888' stroke-opacity='.25'/>\n", x1, y1, x2,
      y2);
}

}  // namespace

std::string to_svg(const Chart& chart) {
  std::vector<double> xs;
  std::vector<double> ys;
  for (const Chart::Series& series : chart.series) {
    for (const auto& [x, y] : series.points) {
      xs.push_back(x);
      ys.push_back(y);
    }
  }
  const Scale across(chart.x, xs, kLeft, kRight);
  const Scale up(chart.y, ys, kBottom, kTop);

  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 306' role='img' aria-label='{}' "
      "font-family='system-ui, sans-serif' font-size='12' fill='#7b838c'>\n",
      escape_markup(chart.title));
  svg += text_at(0, 20, "font-size='15' font-weight='600'", chart.title);
  svg += text_at((kLeft + kRight) / 2, kBottom + 38, "text-anchor='middle'", chart.x_title);
  for (const double tick : across.ticks()) {
    svg += grid_line(across(tick), kTop, across(tick), kBottom) +
           text_at(across(tick), kBottom + 18, "text-anchor='middle'", chart.x.label(tick));
  }
  for (const double tick : up.ticks()) {
    svg += grid_line(kLeft, up(tick), kRight, up(tick)) +
           text_at(kLeft - 8, up(tick) + 4, "text-anchor='end'", chart.y.label(tick));
  }

  std::string legend;
  for (std::size_t at = 0; at < chart.series.size(); ++at) {
    const char* colour = kColours[at % kColours.size()];
    std::string points;
    for (const auto& [x, y] : chart.series[at].points) {
      points += fmt::format("{:.1f},{:.1f} ", across(x), up(y));
      if (chart.series[at].has_dots)
        svg += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3.5' fill='{}'/>\n", across(x),
                           up(y), colour);
    }
    svg += fmt::format(
        "<polyline points='{}' fill='none' stroke='{}' stroke-width='2' "
        "stroke-linejoin='round'/>\n",
        points, colour);
    legend += fmt::format("<tspan dx='16' fill='{}'>{}</tspan>", colour,
                          escape_markup(chart.series[at].name));
  }
  return svg +
         fmt::format("<text x='{}' y='20' text-anchor='end' font-weight='600'>{}</text>\n</svg>\n",
                     kRight, legend);
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    const bool is_special = std::string_view("<>&'\"").find(byte) != std::string_view::npos;
    escaped += is_special ? fmt::format("&#{};", int{byte}) : std::string(1, byte);
  }
  return escaped;
}

std::string format_count(double count) {
  if (count >= 1e6) return fmt::format("{:g}M", count / 1e6);
  return count >= 1e3 ? fmt::format("{:g}k", count / 1e3) : fmt::format("{:g}", count);
}

}  // namespace ttt::load
