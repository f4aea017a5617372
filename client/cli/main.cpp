// ttt: plays and watches matches on a ttt-server.
#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <filesystem>

#include <fmt/ranges.h>

#include "cli/options.hpp"
#include "lc2/program_file.hpp"
#include "lc2/times.hpp"

namespace ttt::cli {
namespace {

using namespace std::chrono_literals;

// What only the operator's commands take.
struct Operating {
  std::string socket;
  std::string ban_time;
  std::string door_name;
  std::string door_idle_time = "29m";  // Just short of ChannelTimeout in deploy/ssh/sshd_config.
};

std::string from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string user_name() {
  const passwd* account = getpwuid(geteuid());
  const std::string name = from_environment("USER");
  return (name.empty() && account != nullptr ? account->pw_name : name).substr(0, 32);
}

void add_commands(CLI::App& app, Arguments& arguments) {
  const auto command = [&](const char* name, const char* help, const std::string& examples) {
    return app.add_subcommand(name, help)->footer("Examples:\n" + examples);
  };
  CLI::App* play = command("play", "Pair with the next player who asks for the same game",
                           "  ttt play --name ada\n  ttt play --game ultimate --against hard\n  "
                           "ttt play --player exec:./my_bot.py\n  echo 1 2 3 | ttt play");
  CLI::App* host = command(
      "host", "Take seat X and print an invite",
      "  ttt host --private --clock 60+2\n  ttt host --program mine.asm\n  echo 1 2 7 | ttt host");
  for (CLI::App* each : {play, host}) add_game_and_clock(*each, arguments);
  CLI::App* solo = command("solo", "Play the LC-2 at classic, with menus and cheating",
                           "  ttt solo\n  echo p 5 q | ttt solo");
  for (CLI::App* each : {host, solo}) {
    each->add_flag("--private", arguments.is_private, "Keep the match out of the list");
  }
  CLI::Option* program =
      host->add_option("--program", arguments.program_file,
                       "Upload your own, to a server with --uploads; its viewers can read it")
          ->type_name("FILE")
          ->check(not_empty())
          ->excludes("--game");
  host->add_option("--manifest", arguments.manifest_file,
                   "Its manifest; by default STEM.game beside it, else classic's")
      ->type_name("FILE")
      ->needs(program);
  host->add_flag("--public", arguments.is_public, "Put its match in the list")
      ->needs(program)
      ->excludes("--private");
  host->add_option("--share-as", arguments.common.share_as,
                   "Print join and watch commands with this address")
      ->type_name("HOST:PORT")
      ->check(lc2::parsed_by([](const std::string& text) { return parse_address(text); }));
  host->add_option("--share-note", arguments.common.share_note, "And this line below them")
      ->type_name("TEXT");

  command("join", "Take the seat that an invite gives",
          "  ttt join K7QX2M\n  echo 4 5 6 | ttt join k7qx2m")
      ->add_option_function<std::vector<std::string>>(
          "CODE",
          [&](const auto& words) { arguments.subject = fmt::to_string(fmt::join(words, " ")); },
          "The invite, however it is spaced, or its link")
      ->required()
      ->expected(1, 6)
      ->check(identifier());
  command(
      "watch", "Watch a match, or one live match after another",
      "  ttt watch\n  ttt watch 3k9d0w2xq7ma\n  ttt watch --between hard medium --game ultimate")
      ->add_option("MATCH", arguments.subject, "Its ID, or a link")
      ->check(identifier());

  CLI::App* list = command("list", "List public matches: the live ones, then the latest finished",
                           "  ttt list --search ada\n  ttt list --finished --limit 50 --json");
  list->add_option("--search", arguments.list.search,
                   "Only with this in either name, in any letter case")
      ->type_name("TEXT")
      ->check(identifier());
  list->add_option("--game", arguments.list.game, "Only of this game")
      ->type_name("NAME")
      ->check(identifier());
  list->add_flag("--mine", arguments.list.mine, "Your own matches instead, private ones too");
  add_formats(*list, arguments, "Print the protocol's MatchList as JSON");
  CLI::Option* live = list->add_flag("--live", arguments.list.live, "Only live matches");
  list->add_flag("--finished", arguments.list.finished, "Only finished matches")->excludes(live);
  list->add_option(
          "--limit", arguments.list.limit,
          "At most this many of each kind; by default 1000, or 20 finished beside live ones")
      ->type_name("N")
      ->transform(lc2::whole_number(1, 10'000'000));
  list->add_option("--page", arguments.list.page_token,
                   "Go on from an earlier list's next_page_token")
      ->type_name("TOKEN")
      ->check(identifier());

  add_formats(
      *command("games", "List the games that --game can name", "  ttt games\n  ttt games --json"),
      arguments, "Print the protocol's GameList as JSON");

  CLI::App* resume = command("resume", "Take back a seat that you left",
                             "  ttt resume\n  ttt resume 3k9d0w2xq7ma --seat O");
  resume->add_option("MATCH", arguments.subject, "Its ID");
  resume->add_option("--seat", arguments.seat, "If you hold both")
      ->transform(CLI::IsMember({"X", "O"}, CLI::ignore_case));

  CLI::App* replay =
      command("replay", "Step through a match",
              "  ttt replay 3k9d0w2xq7ma\n  ttt replay 3k9d0w2xq7ma --cast game.cast");
  replay->add_option("MATCH", arguments.subject, "Its ID, or a link")
      ->required()
      ->check(identifier());
  replay->add_option("--cast", arguments.cast_file, "Write it as asciicast v2; - for stdout")
      ->type_name("FILE");

  CLI::App* debug = command(
      "debug", "Run a copy of a match in the debugger, forwards and backwards",
      "  ttt debug 3k9d0w2xq7ma\n  ttt debug 3k9d0w2xq7ma -x 'break EVALBOARD' -x continue");
  debug->add_option("MATCH", arguments.subject, "Its ID, or a link")
      ->required()
      ->check(identifier());
  debug->add_option("-x,--execute", arguments.debugger_commands, "Do this first; may be repeated")
      ->type_name("COMMAND")
      ->allow_extra_args(false);

  for (const char* name : {"play", "host", "join", "solo", "resume"}) {
    app.get_subcommand(name)->add_flag("--raw", arguments.common.is_raw,
                                       "In a pipe, every byte of stdin is a key, white space too");
  }
  add_common(app, arguments);
  for (CLI::App* each : app.get_subcommands({})) add_common(*each, arguments);
}

void add_players(CLI::App& app, Arguments& arguments) {
  for (const char* name : {"play", "host", "join", "resume"})
    add_player(*app.get_subcommand(name), arguments);
  CLI::App& play = *app.get_subcommand("play");
  CLI::Option* against =
      play.add_option("--against", arguments.against,
                      "The server plays you: easy, medium, hard, or with --uploads an LC-2 program")
          ->type_name("PLAYER")
          ->check(player_for_server());
  play.add_flag("--private", arguments.is_private, "Keep that match out of the list")
      ->needs(against);

  CLI::App& host = *app.get_subcommand("host");
  CLI::Option* open = host.add_flag("--open", arguments.is_open,
                                    "Put the free seat in the lobby, for anyone to pick")
                          ->excludes("--private");
  host.add_flag("--repeat", arguments.repeats, "Open another after each match")->needs(open);

  CLI::App& watch = *app.get_subcommand("watch");
  CLI::Option* between = watch
                             .add_option("--between", arguments.between,
                                         "Start a match of two of the server's players")
                             ->type_name("PLAYER")
                             ->expected(2)
                             ->check(player_for_server())
                             ->excludes("MATCH");
  watch.add_option("--game", arguments.game, "Its game; by default classic")
      ->type_name("NAME")
      ->check(identifier())
      ->needs(between);
}

std::chrono::milliseconds parse_idle_time(const std::string& text) {
  return std::chrono::ceil<std::chrono::milliseconds>(lc2::parse_time(text, 1ms, 24h));
}

void add_operating(CLI::App& app, Arguments& arguments, Operating& operating) {
  CLI::App* admin = app.add_subcommand("admin", "Operate a server that runs with --admin")
                        ->require_subcommand(1)
                        ->fallthrough();
  admin->footer(
      "Examples:\n  ttt admin --socket admin.sock status --json\n  ttt admin --socket admin.sock "
      "ban 203.0.113.0/24 --for 7d");
  admin->add_option("--socket", operating.socket, "The path that the server's --admin names")
      ->type_name("SOCKET")
      ->required();
  admin
      ->add_subcommand("status",
                       "Show the store, nodes, counts, busiest addresses and damaged matches")
      ->add_flag("--json", arguments.list.json, "Print it as JSON");
  const auto command = [&](const char* name, const char* subject, const char* help) {
    CLI::App* each = admin->add_subcommand(name, help);
    each->add_option(subject, arguments.subject)->required()->check(identifier());
    return each;
  };
  command("end", "MATCH", "End a match with no result, or an event, and tell its viewers");
  command("hide", "MATCH", "Take a match or an event out of lists, and blank its names");
  command("ban", "CIDR", "Close and refuse the connections of an address or network")
      ->add_option("--for", operating.ban_time, "Only this long, such as 10m or 7d")
      ->type_name("TIME")
      ->check(identifier());
  command("unban", "CIDR", "Lift a ban");
  admin->add_subcommand("bans", "List the bans");

  CLI::App* door = app.add_subcommand("ssh-door", "Serve one visitor, as OpenSSH's ForceCommand");
  door->footer("Example:\n  ttt ssh-door --server http://127.0.0.1:7380/ --as play@example.org");
  door->add_option("--server", arguments.common.servers,
                   "The page's URL; by default http://127.0.0.1:7380/")
      ->type_name("URL");
  door->add_option("--ca", arguments.common.ca_file, "Check its certificate against this PEM file")
      ->type_name("FILE");
  door->add_option("--as", operating.door_name,
                   "What visitors give to ssh; by default the address that this one reached")
      ->type_name("USER@HOST");
  door->add_option("--idle-time", operating.door_idle_time,
                   "End a visit in which nothing is typed or drawn for this long; by default 29m")
      ->type_name("TIME")
      ->check(lc2::parsed_by(parse_idle_time));
}

int run_command_line(int argc, char** argv) {
  // With stdin closed, the first socket would take its place.
  if (fcntl(STDIN_FILENO, F_GETFD) < 0) open("/dev/null", O_RDONLY);

  Arguments arguments{.common = {.usual_servers = from_environment("TTT_SERVER")},
                      .name = user_name()};
  if (argc > 0 && std::string_view(argv[0]).find('/') != std::string_view::npos) {
    arguments.common.program = std::filesystem::absolute(argv[0]).lexically_normal();
  }
  CLI::App app("Plays and watches tic-tac-toe on an emulated LC-2, over the network.", "ttt");
  app.require_subcommand(is_interactive() ? 0 : 1, 1);
  app.footer(
      R"(With no command, on a terminal, it opens the lobby.
On a terminal it takes single keys. In a pipe it reads keys from stdin, writes the display to
stdout, and exits 0 when the match ends or 3 if stdin ends on its turn.

Examples:
  ttt host                   # prints an invite
  ttt join https://play.example.org/#/join/K7QX2M
  ttt watch)");
  add_commands(app, arguments);
  add_players(app, arguments);
  add_me(app, arguments);
  add_event(app, arguments);
  Operating operating;
  add_operating(app, arguments, operating);
  if (const auto exit_code = lc2::parse_command_line(app, argc, argv)) return *exit_code;
  Common& common = arguments.common;
  if (!common.ca_file.empty()) {
    common.tls = true;
    common.ca_file = std::filesystem::absolute(common.ca_file);
  }
  if (app.get_subcommands().empty()) return run_lobby(arguments, app.count("--name") > 0);
  const CLI::App& command = *app.get_subcommands().front();
  if (command.get_name() == "ssh-door")
    return run_door(common, operating.door_name, parse_idle_time(operating.door_idle_time));
  if (command.get_name() == "event")
    return carry_out("event " + command.get_subcommands().front()->get_name(), arguments);
  if (command.get_name() != "admin") return carry_out(command.get_name(), arguments);
  return run_admin(operating.socket,
                   {command.get_subcommands().front()->get_name(),
                    arguments.list.json ? "json" : arguments.subject, operating.ban_time});
}

}  // namespace
}  // namespace ttt::cli

int main(int argc, char** argv) try {
  return ttt::cli::run_command_line(argc, argv);
} catch (const lc2::SourceError& error) {
  std::fputs(error.what(), stderr);
  return EXIT_FAILURE;
} catch (const std::exception& error) {
  return lc2::report_failure("ttt", error);
}
