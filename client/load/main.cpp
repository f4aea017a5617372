// ttt-load: plays many checked games at once against ttt-server, and measures it.
#include <unistd.h>

#include <thread>

#include <fmt/format.h>

#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "load/arguments.hpp"
#include "load/find_rate.hpp"
#include "load/run.hpp"
#include "load/server_metrics.hpp"
#include "load/several.hpp"
#include "ttt/client/servers.hpp"

namespace ttt::load {
namespace {

void note(const std::string& text) {
  fmt::print(stderr, "ttt-load: {}\n", lc2::printable(text));
}

void check_limits(const Plan& plan) {
  const std::size_t own_descriptors = 12 + std::size_t{4} * plan.threads;
  constexpr std::size_t kMostViewers = 20'000'000;
  if (const std::size_t limit = lc2::raise_descriptor_limit();
      plan.sockets() + own_descriptors > limit) {
    throw std::runtime_error(fmt::format(
        "{} sockets would pass the limit of {} open descriptors; share fewer with --connections, "
        "or raise 'ulimit -n'",
        plan.sockets(), limit));
  }
  if (plan.matches * plan.viewers_per_match() > kMostViewers) {
    throw std::runtime_error(
        fmt::format("one run can have at most {} players and spectators", kMostViewers));
  }
}

void wait_until(double unix_seconds) {
  const std::chrono::duration<double> wait = std::chrono::duration<double>(unix_seconds) -
                                             std::chrono::system_clock::now().time_since_epoch();
  if (wait.count() < -1)
    note(fmt::format("--start-at was {:.0f} s ago, so starting now", -wait.count()));
  std::this_thread::sleep_for(wait);
}

Report measure(const Arguments& arguments) {
  check_limits(arguments.plan);
  client::Dialer dialer = client::dialer_for(arguments.plan.servers);
  if (arguments.tls || !arguments.ca_file.empty()) dialer.use_tls(arguments.ca_file);
  const auto metrics = [&] { return fetch_metrics(arguments.metrics_url, arguments.ca_file); };
  const bool has_metrics = !arguments.metrics_url.empty();
  if (arguments.start_at > 0) wait_until(arguments.start_at);

  const auto try_plan = [&](const Plan& plan) {
    const Metrics before = has_metrics ? metrics() : Metrics();
    Report report{plan, run(plan, dialer), arguments.conditions};
    try {
      if (has_metrics) report.server = figures_between(before, metrics());
    } catch (const std::runtime_error& error) {
      report.results.limits_hit.insert(error.what());  // What the run found still stands.
    }
    if (arguments.finds_rate) {
      note(fmt::format("{}: {:.0f} moves a second, p99 {}",
                       plan.moves_per_second
                           ? fmt::format("at --rate {:.0f}", *plan.moves_per_second)
                           : "in closed loop",
                       report.results.moves_per_second(),
                       format_latency(report.results.latencies.quantile_us(0.99))));
    }
    return report;
  };
  return arguments.finds_rate ? find_rate(arguments.plan, try_plan) : try_plan(arguments.plan);
}

void present(const auto& subject, const std::string& text, const std::vector<std::string>& warnings,
             const std::string& report_file) {
  lc2::write_all(STDOUT_FILENO, text, "the results");
  for (const std::string& warning : warnings) note(warning);
  if (!report_file.empty()) lc2::write_file(report_file, to_html(subject));
}

void carry_out(const Arguments& arguments) {
  using enum Arguments::Command;
  if (!arguments.report_file.empty()) lc2::check_writable(arguments.report_file);
  if (arguments.command == kCompare) {
    const Comparison both{read_report(arguments.files[0]), read_report(arguments.files[1])};
    return present(both, to_text(both), warnings_for(both), arguments.report_file);
  }
  Report report = arguments.command == kMerge ? merge(arguments.files) : measure(arguments);
  if (!arguments.conditions.empty()) report.conditions = arguments.conditions;
  present(report, arguments.json ? to_json(report) : to_text(report), warnings_for(report.results),
          arguments.report_file);
  if (const auto failure = failure_of(report)) throw std::runtime_error(*failure);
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
