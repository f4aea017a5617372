// ttt-load: plays many checked games at once against ttt-server, and measures it.
#include <unistd.h>

#include <thread>

#include <fmt/format.h>

#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "load/arguments.hpp"
#include "load/comparison.hpp"
#include "load/merge.hpp"
#include "load/preparation.hpp"
#include "load/room.hpp"
#include "load/search.hpp"
#include "load/server_metrics.hpp"

namespace ttt::load {
namespace {

void note(const std::string& text) {
  fmt::print(stderr, "ttt-load: {}\n", lc2::printable(text));
}

void wait_until(double unix_seconds) {
  const std::chrono::duration<double> wait = std::chrono::duration<double>(unix_seconds) -
                                             std::chrono::system_clock::now().time_since_epoch();
  if (wait.count() < -1)
    note(fmt::format("--start-at was {:.0f} s ago, so starting now", -wait.count()));
  std::this_thread::sleep_for(wait);
}

Report run_once(const Arguments& arguments, const Approach& approach, Plan plan) {
  const std::optional<std::string> sharing =
      arguments.finds_matches ? share_sockets_to_fit(plan, approach.routes) : std::nullopt;
  check_room_for(plan);
  std::optional<MetricsWatcher> metrics;
  if (!arguments.metrics_url.empty()) metrics.emplace(arguments.metrics_url, arguments.ca_file);
  std::optional<Arena> arena;
  if (plan.mix.entrants > 0) plan.event = arena.emplace(plan, approach.routes.usual).id();

  Report report{plan, run(plan, approach.routes), arguments.conditions, approach.transport,
                TTT_VERSION};
  for (const std::optional<std::string>& warning : {sharing, approach.warning}) {
    if (warning) report.results.limits_hit.insert(*warning);
  }
  try {
    if (metrics) report.server = metrics->finish(report);
  } catch (const std::runtime_error& error) {
    report.results.limits_hit.insert(error.what());  // What the run found still stands.
  }
  return report;
}

Report measure(const Arguments& arguments) {
  if (!arguments.finds_matches) check_room_for(arguments.plan);
  const Approach approach =
      find_approach(arguments.plan, arguments.tls || !arguments.ca_file.empty(), arguments.ca_file);
  if (arguments.start_at > 0) wait_until(arguments.start_at);
  const Trials trials{[&](const Plan& plan) { return run_once(arguments, approach, plan); },
                      [](const Search::Step& step) { note(describe(step)); }};
  if (arguments.finds_matches) return find_matches(arguments.plan, trials);
  return arguments.finds_rate ? find_rate(arguments.plan, trials) : trials.run(arguments.plan);
}

void present(const auto& subject, const std::string& text, const std::string& report_file) {
  lc2::write_all(STDOUT_FILENO, text, "the results");
  for (const std::string& warning : warnings_for(subject)) note(warning);
  if (!report_file.empty()) lc2::write_file(report_file, to_html(subject));
  if (const auto failure = failure_of(subject)) throw std::runtime_error(*failure);
}

void carry_out(const Arguments& arguments) {
  using enum Arguments::Command;
  if (!arguments.report_file.empty()) lc2::check_writable(arguments.report_file);
  if (arguments.command == kCompare) {
    const Comparison both{read_report(arguments.files[0]), read_report(arguments.files[1]),
                          arguments.conditions};
    return present(both, to_text(both), arguments.report_file);
  }
  Report report = arguments.command == kMerge ? merge(arguments.files) : measure(arguments);
  if (!arguments.conditions.empty()) report.conditions = arguments.conditions;
  present(report, arguments.json ? to_json(report) : to_text(report), arguments.report_file);
}

}  // namespace
}  // namespace ttt::load

int main(int argc, char** argv) try {
  const auto arguments = ttt::load::read_arguments(argc, argv);
  if (const int* exit_code = std::get_if<int>(&arguments)) return *exit_code;
  ttt::load::carry_out(std::get<ttt::load::Arguments>(arguments));
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  ttt::load::note(error.what());
  return EXIT_FAILURE;
}
