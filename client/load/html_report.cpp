#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "load/chart.hpp"
#include "load/comparison.hpp"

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
  h1 { padding: .2rem 0 .2rem 1rem; border-left: 6px solid #009e73; font-size: 1.4rem; line-height: 1.35; }
  h1.failed { border-color: #d1342f; }
  h2 { margin: 2rem 0 .5rem; font-size: 1.1rem; }
  th { padding-right: 1.5rem; color: #7b838c; font-weight: normal; text-align: left; vertical-align: top; white-space: nowrap; }
  td { padding-right: 1.5rem; }
  p { padding: .5rem .8rem; border-left: 4px solid #e08a00; background: #e08a0018; }
  svg { display: block; margin-top: 1.5rem; }
</style>
)";

Chart::Series over_time(const Results& results, std::string name, double Sample::* figure) {
  Chart::Series series{std::move(name)};
  for (const Sample& sample : results.samples) {
    // When nothing was answered there is no latency.
    const bool is_latency =
        figure == &Sample::p50_us || figure == &Sample::p99_us || figure == &Sample::max_us;
    if (!is_latency || sample.max_us > 0) {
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

std::string heading(const std::string& verdict, bool has_failed) {
  return fmt::format("{}<h1{}>{}</h1>\n", kHead, has_failed ? " class='failed'" : "",
                     escape_markup(verdict));
}

std::string table_of(const Rows& rows) {
  std::string html = "<table>\n";
  for (const auto& [label, value] : rows)
    html += fmt::format("<tr><th>{}<td>{}\n", label, escape_markup(value));
  return html + "</table>\n";
}

Chart latency_against_load(const Report& report) {
  const Search& search = *report.search;
  Chart chart{"Latency against load",
              search.unit(),
              {format_count},
              {format_latency, true},
              {{"p50", {}, true}, {"p99", {}, true}}};
  double most = 0;
  for (const Search::Step& step : search.steps) {
    if (!step.p99_us || !step.p50_us || (search.goal == Search::Goal::kRate && !step.rate))
      continue;
    chart.series[0].points.emplace_back(search.load_of(step), *step.p50_us);
    chart.series[1].points.emplace_back(search.load_of(step), *step.p99_us);
    most = std::max(most, search.load_of(step));
  }
  for (Chart::Series& series : chart.series) std::ranges::sort(series.points);
  for (const std::string& text : report.conditions) {
    const Condition condition(text);
    if (condition.name != "p99" && condition.name != "move.p99") continue;
    chart.series.push_back({text, {{0, condition.bound}, {most, condition.bound}}});
  }
  return chart;
}

std::string steps_of(const Search& search) {
  Rows rows;
  for (const Search::Step& step : search.steps)
    rows.emplace_back(std::to_string(rows.size() + 1), describe(step));
  return table_of(rows);
}

std::string charts_of(const ServerFigures& server) {
  Chart::Series cpu{"share of one core"};
  Chart::Series memory{"resident"};
  for (const ServerFigures::Sample& sample : server.samples) {
    cpu.points.emplace_back(sample.seconds, 100 * sample.cores);
    memory.points.emplace_back(sample.seconds, sample.memory_bytes / (1 << 20));
  }
  const auto in = [](const char* unit) {
    return Chart::Axis{[unit](double value) { return fmt::format("{:g}{}", value, unit); }};
  };
  return to_svg({"The server's CPU", "seconds", {format_count}, in("%"), {cpu}}) +
         to_svg({"The server's memory", "seconds", {format_count}, in(" MiB"), {memory}});
}

std::string charts_of(const Report& report) {
  const Results& results = report.results;
  const auto counts = [&](const char* title, const char* name, double Sample::* figure) {
    return to_svg(
        {title, "seconds", {format_count}, {format_count}, {over_time(results, name, figure)}});
  };
  std::string html = to_svg(
      {"Latency over time",
       "seconds",
       {format_count},
       {format_latency, true},
       {over_time(results, "p50", &Sample::p50_us), over_time(results, "p99", &Sample::p99_us),
        over_time(results, "max", &Sample::max_us)}});
  html += to_svg(by_percentile({percentile_curve(results.of_moves(), "")}));
  html += to_svg(throughput({over_time(results, "moves a second", &Sample::moves_per_second)}));
  if (report.release.empty()) return html;  // Version 0.2 sampled nothing more.
  html += counts("Open matches", "matches", &Sample::matches);
  html += counts("Errors", "new errors", &Sample::errors);
  return html + (report.server
                     ? charts_of(*report.server)
                     : paragraphs({"Give --metrics to see the server's CPU and memory."}));
}

}  // namespace

std::string to_html(const Report& report) {
  std::string html = heading(verdict_on(report), failure_of(report).has_value()) +
                     table_of(circumstances_of(report)) + paragraphs(warnings_for(report));
  if (report.search && !report.search->steps.empty())
    html +=
        "<h2>The search</h2>\n" + to_svg(latency_against_load(report)) + steps_of(*report.search);
  html += fmt::format("<h2>The {}run</h2>\n", report.search ? "last " : "");
  return html + table_of(findings_of(report)) + charts_of(report) + "</html>\n";
}

std::string to_html(const Comparison& comparison) {
  const Results& before = comparison.before.results;
  const Results& after = comparison.after.results;
  const std::optional<std::string> failure = failure_of(comparison);
  const char* success = comparison.conditions.empty()
                            ? "Two runs of ttt-load"
                            : "Passed: the new run meets every condition.";
  std::string html =
      heading(failure ? "Failed: " + *failure + '.' : success, failure.has_value()) + "<table>\n";
  for (const auto& [name, old_value, new_value, change, remark] : rows_of(comparison)) {
    html += fmt::format("<tr><th>{}<td>{}<td>{}<td>{}<td>{}\n", name, old_value, new_value, change,
                        remark);
  }
  Rows verdicts;
  for (const Verdict& each : judge(comparison))
    verdicts.emplace_back(each.is_met ? "met" : "NOT MET", each.description);
  return html + "</table>\n" + table_of(verdicts) + paragraphs(warnings_for(comparison)) +
         to_svg(by_percentile({percentile_curve(before.of_moves(), "old"),
                               percentile_curve(after.of_moves(), "new")})) +
         to_svg(throughput({over_time(before, "old", &Sample::moves_per_second),
                            over_time(after, "new", &Sample::moves_per_second)})) +
         "<h2>The old run</h2>\n" + table_of(circumstances_of(comparison.before)) +
         "<h2>The new run</h2>\n" + table_of(circumstances_of(comparison.after)) + "</html>\n";
}

}  // namespace ttt::load
