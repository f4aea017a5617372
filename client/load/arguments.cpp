#include "load/arguments.hpp"

#include <ctime>

#include <fmt/format.h>

#include "lc2/command_line.hpp"
#include "lc2/config_file.hpp"
#include "lc2/times.hpp"
#include "load/condition.hpp"
#include "load/model_referee.hpp"
#include "ttt/client/servers.hpp"
#include "ttt/url.hpp"

namespace ttt::load {
namespace {

using namespace std::chrono_literals;

constexpr auto kWeek = 7 * 24h;
constexpr std::uint32_t kUsualCeiling = 1'000'000;
constexpr const char* kUsualCondition = "p99<100ms";

// --scenario people. docs/load-testing.md explains each part.
constexpr auto kPeople =
    std::to_array<std::pair<const char*, const char*>>({{"--think", "3s"},
                                                        {"--warm-up", "5s"},
                                                        {"--browsers", "0.8"},
                                                        {"--pairing", "0.5"},
                                                        {"--clocks", "0.3"},
                                                        {"--rematches", "0.4"},
                                                        {"--leavers", "0.5"},
                                                        {"--remembered", "1"},
                                                        {"--drop-rate", "0.005"},
                                                        {"--visitors", "0.1"},
                                                        {"--audience", "0.1"}});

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
  add("--matches", plan.matches, "N",
      "How many to keep going; with --find-matches, the most to try")
      ->transform(lc2::whole_number(1, 10'000'000));
  add("--duration", plan.duration_seconds, "SECONDS", "How long to play, any ramp included")
      ->capture_default_str()
      ->transform(time_in("s", kWeek));
  add("--warm-up", plan.warm_up_seconds, "TIME", "Play and check for this long first, uncounted")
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
      ->transform(time_in("s", kWeek));
  app.add_flag("--tls", arguments.tls, "Connect with TLS");
  add("--ca", arguments.ca_file, "FILE", "Check the certificate against this; implies --tls");
}

void add_mix(CLI::App& app, Plan& plan) {
  Mix& mix = plan.mix;
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return app.add_option(name, value, help)
        ->type_name(type)
        ->group("A load that looks like people");
  };
  const auto share = [&](const char* name, auto& value, const char* help) {
    add(name, value, "SHARE", help)->check(between(0, 1));
  };
  add("--scenario", plan.scenario, "NAME",
      "'people' sets --think, --warm-up, --drop-rate and most of these")
      ->transform(CLI::IsMember({"people"}, CLI::ignore_case).description(""));
  share("--browsers", mix.browsers, "Of connections, from 0 to 1, that go to the server's page");
  share("--pairing", mix.pairing, "Of matches that begin by public pairing, and not by invite");
  share("--clocks", mix.clocks, "Of invites that have a clock");
  share("--rematches", mix.rematches, "Of games that end in a rematch");
  share("--leavers", mix.leavers, "Of players who leave after a game, for someone new to arrive");
  share("--remembered", mix.remembered, "Of players whom the server remembers");
  share("--computer", mix.computer, "Of matches that are against the LC-2");
  add("--level", mix.level, "NAME", "The LC-2's: easy, medium or hard")
      ->capture_default_str()
      ->transform(CLI::IsMember({"easy", "medium", "hard"}, CLI::ignore_case).description(""));
  add("--visitors", mix.visitors, "PER_MATCH", "People who look at the lobby")
      ->check(between(0, kMostForEachMatch));
  add("--audience", mix.audience, "PER_MATCH", "Spectators, who gather on ten of the matches")
      ->check(between(0, kMostForEachMatch));
  add("--entrants", mix.entrants, "N", "People in one arena, besides the matches")
      ->transform(lc2::whole_number(0, 5'000));
}

void add_questions(CLI::App& app, Arguments& arguments) {
  app.add_flag("--find-matches", arguments.finds_matches,
               "Find the most matches at which every --require holds, by default p99<100ms");
  app.add_flag("--find-rate", arguments.finds_rate,
               "Find the highest --rate at which every --require holds");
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
  const bool is_compare = command.get_name() == "compare";
  if (!is_compare)
    command.add_flag("--json", arguments.json, "Print the results as one JSON object");
  command
      .add_option(
          "--require", arguments.conditions,
          fmt::format("Exit 1 unless it holds, such as 'p99<{}'", is_compare ? "+10%" : "5ms"))
      ->type_name("CONDITION")
      ->allow_extra_args(false)
      ->check(lc2::parsed_by([is_compare](const std::string& text) {
        if (Condition(text).is_of_change && !is_compare)
          throw std::invalid_argument("a change in percent is for 'ttt-load compare'");
      }));
}

// CLI11 cannot check these, since a value may come from the file, which is read after it has
// parsed.
std::optional<std::string> clash_in(const CLI::App& app) {
  using Flags = std::vector<const char*>;
  for (const auto& [flag, others] :
       {std::pair{"--hold", Flags{"--duration", "--think", "--warm-up", "--scenario", "--visitors",
                                  "--entrants"}},
        {"--find-rate", {"--rate", "--ramp", "--hold"}},
        {"--find-matches", {"--find-rate", "--hold"}}}) {
    for (const char* other : others) {
      if (app.count(flag) > 0 && app.count(other) > 0)
        return fmt::format("{} excludes {}", flag, other);
    }
  }
  return std::nullopt;
}

std::optional<std::string> conflict_in(const Arguments& arguments) {
  const Plan& plan = arguments.plan;
  if (plan.matches == 0) return "--matches is required";
  if (!plan.program_file.empty() && plan.games.size() > 1) return "--program is for one --game";
  for (const std::string& text : arguments.conditions) {
    const std::string name = Condition(text).name;
    if (name.starts_with("server_") && arguments.metrics_url.empty())
      return "a condition on the server needs --metrics";
    if (name == "max_rate" && !arguments.finds_rate)
      return "a condition on max_rate needs --find-rate";
    if (name == "max_matches" && !arguments.finds_matches)
      return "a condition on max_matches needs --find-matches";
  }
  const bool knows_rules = plan.keys.empty() && plan.program_file.empty() &&
                           std::ranges::all_of(plan.games, [](const std::string& game) {
                             return ModelReferee::model_of(game).has_value();
                           });
  if ((plan.mix.computer > 0 || plan.mix.entrants > 0) && !knows_rules)
    return "--computer and --entrants are for classic, ultimate and vanish, without --keys or "
           "--program";
  if (plan.mix.pairing > 0 && std::ranges::count(plan.games, "solo") > 0)
    return "solo has only one seat, so give --pairing 0";
  if (!plan.hold_seconds && plan.ramp_seconds > plan.warm_up_seconds + plan.duration_seconds) {
    return "--ramp is part of --duration, so it cannot be longer";
  }
  if (plan.threads > std::min<std::size_t>(plan.matches, plan.sockets())) {
    return "each of --threads needs at least one of --matches, and of --connections";
  }
  return std::nullopt;
}

// A flag overrides the file, which overrides the scenario.
std::optional<std::string> complete(CLI::App& app, Arguments& arguments,
                                    const std::string& config_file) {
  if (!config_file.empty()) lc2::apply_config_file(config_file, app);
  if (auto clash = clash_in(app)) return clash;
  for (const auto& [flag, value] : kPeople) {
    CLI::Option& option = *app.get_option(flag);
    if (!arguments.plan.scenario.empty() && option.count() == 0)
      option.add_result(value)->run_callback();
  }
  if (arguments.finds_matches && arguments.plan.matches == 0)
    arguments.plan.matches = kUsualCeiling;
  if (arguments.finds_matches && arguments.conditions.empty())
    arguments.conditions = {kUsualCondition};
  return conflict_in(arguments);
}

}  // namespace

std::variant<Arguments, int> read_arguments(int argc, char** argv) {
  CLI::App app("Plays many random games against ttt-server, checks every byte, and measures it.",
               "ttt-load");
  app.footer(
      R"(Use it only on a server that is yours. It exits 1 on any error. Ctrl-C still reports.

Examples:
  ttt-load --matches 1000 --duration 10
  ttt-load --scenario people --find-matches --require 'p99<50ms' --report capacity.html
  ttt-load --matches 1000 --rate 20000 --require 'p99<5ms' --report load.html
  ttt-load --matches 1000 --server http://127.0.0.1:7380/ --find-rate --require 'p99<5ms'
  ttt-load --matches 100000 --connections 100 --hold 30 --json)");
  Arguments arguments;
  add_options(app, arguments);
  add_questions(app, arguments);
  add_mix(app, arguments.plan);
  std::string config_file;
  app.add_option("--config", config_file,
                 "Read options from a file, with lines such as think = \"3s\"")
      ->type_name("FILE.toml");

  CLI::App* merge = app.add_subcommand("merge", "Join the results of generators that ran together");
  merge->add_option("FILE", arguments.files, "Each is from --json")->required();
  merge->footer("Example:\n  ttt-load merge a.json b.json --report all.html");
  CLI::App* compare = app.add_subcommand("compare", "Set two runs side by side");
  compare->add_option("FILE", arguments.files, "The old and the new, each from --json")
      ->required()
      ->expected(2);
  compare->footer("Example:\n  ttt-load compare last-week.json today.json --require 'p99<+10%'");
  for (CLI::App* command : {&app, merge, compare}) add_outputs(*command, arguments);
  app.require_subcommand(0, 1);

  if (const auto exit_code = lc2::parse_command_line(app, argc, argv)) return *exit_code;
  if (*merge || *compare) {
    arguments.command = *merge ? Arguments::Command::kMerge : Arguments::Command::kCompare;
  } else if (const auto mistake = complete(app, arguments, config_file)) {
    fmt::print(stderr, "ttt-load: {}; see 'ttt-load --help'\n", *mistake);
    return lc2::kExitUsage;
  }
  return arguments;
}

}  // namespace ttt::load
