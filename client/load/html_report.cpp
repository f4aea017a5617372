#include <cmath>

#include <fmt/format.h>

#include "load/chart.hpp"
#include "load/several.hpp"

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
  td { padding-right: 1.5rem; }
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
Chart::Series percentile_curve(const Latencies& latencies, std::string name) {
  Chart::Series curve{std::move(name)};
  for (int step = 0; std::pow(10, step / 20.0) <= static_cast<double>(latencies.count()); ++step) {
    const double one_in = std::pow(10, step / 20.0);
    curve.points.emplace_back(one_in, latencies.quantile_us(1 - 1 / one_in));
  }
  return curve;
}

Chart by_percentile(std::vector<Chart::Series> curves) {
  const auto percentile = [](double one_in) { return fmt::format("{:.10g}%", 100 - 100 / one_in); };
  return {"Latency by percentile",
          "share of moves at least this quick",
          {percentile, true},
          {format_latency, true},
          std::move(curves)};
}

Chart throughput(std::vector<Chart::Series> series) {
  return {"Throughput over time", "seconds", {format_count}, {format_count}, std::move(series)};
}

std::string paragraphs(const std::vector<std::string>& texts) {
  std::string html;
  for (const std::string& text : texts) html += fmt::format("<p>{}</p>\n", escape_markup(text));
  return html;
}

}  // namespace

std::string to_html(const Report& report) {
  const Results& results = report.results;
  std::string html = fmt::format("{}<h1>ttt-load against {}</h1>\n<table>\n", kHead,
                                 escape_markup(report.plan.servers));
  for (const auto& [label, value] : summarise(report)) {
    html += fmt::format("<tr><th>{}<td>{}\n", label, escape_markup(value));
  }
  html += "</table>\n" + paragraphs(warnings_for(results));
  html += to_svg(throughput({over_time(results, "moves a second", &Sample::moves_per_second)}));
  html += to_svg(
      {"Latency over time",
       "seconds",
       {format_count},
       {format_latency, true},
       {over_time(results, "p50", &Sample::p50_us), over_time(results, "p99", &Sample::p99_us),
        over_time(results, "max", &Sample::max_us)}});
  return html + to_svg(by_percentile({percentile_curve(results.latencies, "")})) + "</html>\n";
}

std::string to_html(const Comparison& comparison) {
  const Results& before = comparison.before.results;
  const Results& after = comparison.after.results;
  std::string html = fmt::format("{}<h1>Two runs of ttt-load</h1>\n<table>\n", kHead);
  for (const auto& [name, old_value, new_value, change] : rows_of(comparison)) {
    html += fmt::format("<tr><th>{}<td>{}<td>{}<td>{}\n", name, old_value, new_value, change);
  }
  return html + "</table>\n" + paragraphs(warnings_for(comparison)) +
         to_svg(by_percentile({percentile_curve(before.latencies, "old"),
                               percentile_curve(after.latencies, "new")})) +
         to_svg(throughput({over_time(before, "old", &Sample::moves_per_second),
                            over_time(after, "new", &Sample::moves_per_second)})) +
         "</html>\n";
}

}  // namespace ttt::load
