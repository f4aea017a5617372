#include "load/arguments.hpp"

#include <ctime>

#include <fmt/format.h>

#include "lc2/command_line.hpp"
#include "lc2/times.hpp"
#include "load/condition.hpp"
#include "ttt/client/servers.hpp"
#include "ttt/url.hpp"

namespace ttt::load {
namespace {

using namespace std::chrono_literals;

constexpr auto kWeek = 7 * 24h;

// Turns a time into a number of `unit`, in which a bare number counts too.
CLI::Validator time_in(const std::string& unit, std::chrono::milliseconds max) {
  const auto convert = [=](std::string& text) -> std::string {
    try {
      text =
          fmt::to_string(lc2::parse_time(text, 0s, max, unit).count() * (unit == "s" ? 1 : 1000));
      return {};
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
  };
  return {convert, ""};
}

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
  Plan& plan = arguments.plan;
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)->type_name(type);
  };
  add("--server", plan.servers, "HOST:PORT,...",
      "Addresses or pages' URLs with the same matches, to spread connections over")
      ->envname("TTT_SERVER")
      ->capture_default_str()
      ->check(lc2::parsed_by([](const std::string& text) { return client::dialer_for(text); }));
  add("--matches", plan.matches, "N", "How many to keep going")
      ->required()
      ->transform(lc2::whole_number(1, 10'000'000));
  add("--duration", plan.duration_seconds, "SECONDS", "How long to play, any ramp included")
      ->capture_default_str()
      ->transform(time_in("s", kWeek));
  add("--rate", plan.moves_per_second, "MOVES_PER_SECOND",
      "Open loop: latency runs from when a move was due")
      ->check(between(0.001, 1e7));
  add("--think", plan.think_ms, "MS", "The mean pause before each move")
      ->transform(time_in("ms", 1h));
  add("--ramp", plan.ramp_seconds, "SECONDS",
      "Start the matches, and raise the rate, over this long")
      ->transform(time_in("s", kWeek));
  add("--spectators", plan.spectators, "PER_MATCH", "Each is checked like a player")
      ->transform(lc2::whole_number(0, 1'000'000));
  add("--drop-rate", plan.drop_rate, "P", "The chance of dropping the link after a move")
      ->check(between(0, 1));
  add("--seed", plan.seed, "N", "Picks the games played")
      ->capture_default_str()
      ->transform(lc2::whole_number(0, UINT64_MAX));
  add("--game", plan.games, "NAME",
      "By default classic. Repeat it to spread the matches over several")
      ->allow_extra_args(false);
  add("--keys", plan.keys, "SET",
      "For another game: the keys to press at random; by default 1 to 9");
  add("--program", plan.program_file, "FILE",
      "For another game: its program, to check each byte against");
  add("--threads", plan.threads, "N", "Spread the matches over this many")
      ->capture_default_str()
      ->transform(lc2::whole_number(1, 256));
  add("--connections", plan.connections, "N", "Share this many sockets; by default, one each")
      ->transform(lc2::whole_number(1, 10'000'000));
  add("--hold", plan.hold_seconds, "SECONDS",
      "Play one move in each match, wait this long, play them out and end")
      ->transform(time_in("s", kWeek))
      ->excludes("--duration")
      ->excludes("--think");
  app.add_flag("--tls", arguments.tls, "Connect with TLS");
  add("--ca", arguments.ca_file, "FILE", "Check the certificate against this; implies --tls");
}

void add_questions(CLI::App& app, Arguments& arguments) {
  app.add_flag("--find-rate", arguments.finds_rate,
               "Find the highest --rate at which every --require holds")
      ->excludes("--rate")
      ->excludes("--ramp")
      ->excludes("--hold");
  app.add_option("--metrics", arguments.metrics_url,
                 "Add the server's CPU a move, memory and commit time")
      ->type_name("URL")
      ->check(lc2::parsed_by([](const std::string& text) {
        const std::optional<Url> url = parse_url(text);
        if (!url || url->is_web_socket)
          throw std::invalid_argument("it must be like http://127.0.0.1:7380/metrics");
      }));
  app.add_option("--start-at", arguments.start_at,
                 "Wait until then, so that several begin together")
      ->type_name("UNIX_SECONDS")
      ->check(between(0, static_cast<double>(std::time(nullptr) + kWeek / 1s)));
}

void add_outputs(CLI::App& command, Arguments& arguments) {
  command.add_option("--report", arguments.report_file, "Also write a page with charts")
      ->type_name("FILE.html");
  if (command.get_name() == "compare") return;
  command.add_flag("--json", arguments.json, "Print the results as one JSON object");
  command
      .add_option("--require", arguments.conditions, "Exit 1 unless it holds, such as 'p99<5ms'")
      ->type_name("CONDITION")
      ->allow_extra_args(false)
      ->check(lc2::parsed_by([](const std::string& text) { return Condition(text); }));
}

const char* conflict_in(const Arguments& arguments) {
  const Plan& plan = arguments.plan;
  if (!plan.program_file.empty() && plan.games.size() > 1) return "--program is for one --game";
  for (const std::string& text : arguments.conditions) {
    const std::string name = Condition(text).name;
    if (name.starts_with("server_") && arguments.metrics_url.empty())
      return "a condition on the server needs --metrics";
    if (name == "max_rate" && !arguments.finds_rate)
      return "a condition on max_rate needs --find-rate";
  }
  if (!plan.hold_seconds && plan.ramp_seconds > plan.duration_seconds) {
    return "--ramp is part of --duration, so it cannot be longer";
  }
  if (plan.threads > std::min<std::size_t>(plan.matches, plan.sockets())) {
    return "each of --threads needs at least one of --matches, and of --connections";
  }
  return nullptr;
}

}  // namespace

std::variant<Arguments, int> read_arguments(int argc, char** argv) {
  CLI::App app("Plays many random games against ttt-server, checks every byte, and measures it.",
               "ttt-load");
  app.footer(
      R"(Use it only on a server that is yours. It exits 1 on any error. Ctrl-C still reports.

Examples:
  ttt-load --matches 1000 --duration 10
  ttt-load --matches 1000 --rate 20000 --require 'p99<5ms' --report load.html
  ttt-load --matches 1000 --server http://127.0.0.1:7380/ --find-rate --require 'p99<5ms'
  ttt-load --matches 100000 --connections 100 --hold 30 --json)");
  Arguments arguments;
  add_options(app, arguments);
  add_questions(app, arguments);

  CLI::App* merge = app.add_subcommand("merge", "Join the results of generators that ran together");
  merge->add_option("FILE", arguments.files, "Each is from --json")->required();
  merge->footer("Example:\n  ttt-load merge a.json b.json --report all.html");
  CLI::App* compare = app.add_subcommand("compare", "Set two runs side by side");
  compare->add_option("FILE", arguments.files, "The old and the new, each from --json")
      ->required()
      ->expected(2);
  compare->footer("Example:\n  ttt-load compare last-week.json today.json --report both.html");
  for (CLI::App* command : {&app, merge, compare}) add_outputs(*command, arguments);
  app.require_subcommand(0, 1);
  const bool is_run = argc < 2 || (argv[1] != merge->get_name() && argv[1] != compare->get_name());
  app.get_option("--matches")->required(is_run);

  if (const auto exit_code = lc2::parse_command_line(app, argc, argv)) return *exit_code;
  if (*merge) arguments.command = Arguments::Command::kMerge;
  if (*compare) arguments.command = Arguments::Command::kCompare;
  if (const char* conflict = is_run ? conflict_in(arguments) : nullptr) {
    fmt::print(stderr, "ttt-load: {}\n", conflict);
    return lc2::kExitUsage;
  }
  return arguments;
}

}  // namespace ttt::load
