#include <cmath>

#include <fmt/format.h>

#include "load/chart.hpp"
#include "load/results.hpp"

namespace ttt::load {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>ttt-load report</title>
<style>
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
  body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; }
  h1 { font-size: 1.4rem; }
  th { padding-right: 1.5rem; color: #7b838c; font-weight: normal; text-align: left; vertical-align: top; white-space: nowrap; }
  p { padding: .5rem .8rem; border-left: 4px solid #e08a00; background: #e08a0018; }
  svg { display: block; margin-top: 1.5rem; }
</style>
)";

Chart::Series over_time(const Results& results, std::string name, double Sample::* figure) {
  Chart::Series series{std::move(name)};
  for (const Sample& sample : results.samples) {
    // When nothing was answered there is a throughput, but no latency.
    if (figure == &Sample::moves_per_second || sample.max_us > 0) {
      series.points.emplace_back(sample.seconds, sample.*figure);
    }
  }
  return series;
}

// Against 1 / (1 - quantile), which gives each further nine the same width.
Chart percentile_curve(const Latencies& latencies) {
  Chart::Series curve;
  for (int step = 0; std::pow(10, step / 20.0) <= static_cast<double>(latencies.count()); ++step) {
    const double one_in = std::pow(10, step / 20.0);
    curve.points.emplace_back(one_in, latencies.quantile_us(1 - 1 / one_in));
  }
  const auto percentile = [](double one_in) { return fmt::format("{:.10g}%", 100 - 100 / one_in); };
  return {"Latency by percentile",
          "share of moves at least this quick",
          {percentile, true},
          {format_latency, true},
          {curve}};
}

}  // namespace

std::string to_html(const Plan& plan, const Results& results) {
  std::string html =
      fmt::format("{}<h1>ttt-load against {}</h1>\n<table>\n", kHead, escape_markup(plan.servers));
  for (const auto& [label, value] : summarise(plan, results)) {
    html += fmt::format("<tr><th>{}<td>{}\n", label, escape_markup(value));
  }
  html += "</table>\n";
  for (const std::string& warning : warnings_for(results)) {
    html += fmt::format("<p>{}</p>\n", escape_markup(warning));
  }
  html += to_svg({"Throughput over time",
                  "seconds",
                  {format_count},
                  {format_count},
                  {over_time(results, "moves a second", &Sample::moves_per_second)}});
  html += to_svg(
      {"Latency over time",
       "seconds",
       {format_count},
       {format_latency, true},
       {over_time(results, "p50", &Sample::p50_us), over_time(results, "p99", &Sample::p99_us),
        over_time(results, "max", &Sample::max_us)}});
  return html + to_svg(percentile_curve(results.latencies)) + "</html>\n";
}

}  // namespace ttt::load
