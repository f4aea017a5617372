// ttt-load: plays many checked games at once against ttt-server, and measures it.
#include <unistd.h>

#include <fmt/format.h>

#include "lc2/command_line.hpp"
#include "lc2/files.hpp"
#include "load/run.hpp"

namespace ttt::load {
namespace {

struct Arguments {
  Plan plan{.servers = "127.0.0.1:7306"};
  std::string ca_file;
  std::string report_file;
  bool tls = false;
  bool json = false;
};

CLI::Validator between(double min, double max) {
  return lc2::parsed_by([=](const std::string& text) {
    double value = 0;
    const char* end = text.data() + text.size();
    const bool is_within = !text.empty() && std::from_chars(text.data(), end, value).ptr == end &&
                           value >= min && value <= max;
    if (!is_within) {
      throw std::invalid_argument(
          fmt::format("'{}' is not a number from {} to {}", text, min, max));
    }
  });
}

void add_options(CLI::App& app, Arguments& arguments) {
  constexpr double kWeek = 7 * 24 * 3600;
  Plan& plan = arguments.plan;
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)->type_name(type);
  };
  add("--server", plan.servers, "HOST:PORT,...",
      "Addresses with the same matches, to spread connections over")
      ->envname("TTT_SERVER")
      ->capture_default_str()
      ->check(lc2::parsed_by([](const std::string& text) { return client::Dialer(text); }));
  add("--matches", plan.matches, "N", "How many to keep going")
      ->required()
      ->transform(lc2::whole_number(1, 10'000'000));
  add("--duration", plan.duration_seconds, "SECONDS", "How long to play, any ramp included")
      ->capture_default_str()
      ->check(between(0, kWeek));
  add("--rate", plan.moves_per_second, "MOVES_PER_SECOND",
      "Open loop: latency runs from when a move was due")
      ->check(between(0.001, 1e7));
  add("--think", plan.think_ms, "MS", "The mean pause before each move")
      ->check(between(0, 3'600'000));
  add("--ramp", plan.ramp_seconds, "SECONDS",
      "Start the matches, and raise the rate, over this long")
      ->check(between(0, kWeek));
  add("--spectators", plan.spectators, "PER_MATCH", "Each is checked like a player")
      ->transform(lc2::whole_number(0, 1'000'000));
  add("--drop-rate", plan.drop_rate, "P", "The chance of dropping the link after a move")
      ->check(between(0, 1));
  add("--seed", plan.seed, "N", "Picks the games played")
      ->capture_default_str()
      ->transform(lc2::whole_number(0, UINT64_MAX));
  add("--game", plan.game, "NAME", "It must print just what classic does");
  add("--connections", plan.connections, "N", "Share this many sockets; by default, one each")
      ->transform(lc2::whole_number(1, 10'000'000));
  add("--hold", plan.hold_seconds, "SECONDS",
      "Play one move in each match, wait this long, play them out and end")
      ->check(between(0, kWeek))
      ->excludes("--duration")
      ->excludes("--think");
  add("--report", arguments.report_file, "FILE.html", "Also write a page with charts");
  app.add_flag("--json", arguments.json, "Print the results as one JSON object");
  app.add_flag("--tls", arguments.tls, "Connect with TLS");
  add("--ca", arguments.ca_file, "FILE", "Check the certificate against this; implies --tls");
}

void check_limits(const Plan& plan) {
  constexpr std::size_t kOwnDescriptors = 16;
  constexpr std::size_t kMostViewers = 20'000'000;
  if (const std::size_t limit = lc2::raise_descriptor_limit();
      plan.sockets() + kOwnDescriptors > limit) {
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

int run_command_line(int argc, char** argv) {
  CLI::App app("Plays many random games against ttt-server, checks every byte, and measures it.",
               "ttt-load");
  app.footer(
      R"(Use it only on a server that is yours. It exits 1 on any error. Ctrl-C still reports.

Examples:
  ttt-load --matches 1000 --duration 10
  ttt-load --matches 1000 --rate 20000 --report load.html
  ttt-load --matches 100000 --connections 100 --hold 30 --json)");
  Arguments arguments;
  add_options(app, arguments);
  if (const auto exit_code = lc2::parse_command_line(app, argc, argv)) return *exit_code;

  const Plan& plan = arguments.plan;
  if (!plan.hold_seconds && plan.ramp_seconds > plan.duration_seconds) {
    std::fputs("ttt-load: --ramp is part of --duration, so it cannot be longer\n", stderr);
    return lc2::kExitUsage;
  }
  check_limits(plan);
  client::Dialer dialer(plan.servers);
  if (arguments.tls || !arguments.ca_file.empty()) dialer.use_tls(arguments.ca_file);
  if (!arguments.report_file.empty()) lc2::check_writable(arguments.report_file);

  const Results results = run(plan, dialer);
  lc2::write_all(STDOUT_FILENO, arguments.json ? to_json(results) : to_text(plan, results),
                 "the results");
  for (const std::string& warning : warnings_for(results)) {
    fmt::print(stderr, "ttt-load: {}\n", warning);
  }
  if (!arguments.report_file.empty()) {
    lc2::write_file(arguments.report_file, to_html(plan, results));
  }
  if (results.errors.empty()) return 0;
  const auto& [cause, failure] = *results.errors.begin();
  throw std::runtime_error(fmt::format("{} errors, such as {}: {}", results.error_count(), cause,
                                       failure.first_message));
}

}  // namespace
}  // namespace ttt::load

int main(int argc, char** argv) try {
  return ttt::load::run_command_line(argc, argv);
} catch (const std::exception& error) {
  return lc2::report_failure("ttt-load", error);
}
