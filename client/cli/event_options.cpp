// The command lines of `ttt me` and `ttt event`.
#include "cli/events.hpp"
#include "cli/options.hpp"

namespace ttt::cli {

void add_me(CLI::App& app, Arguments& arguments) {
  CLI::App& me = *app.add_subcommand("me", "Show your name, tag and record at this server");
  me.footer("Examples:\n  ttt me\n  ttt me --link\n  ttt me --use 7K2M-Q9XD-40TB-WN5C");
  MeOptions& options = arguments.me;
  CLI::Option* json = me.add_flag("--json", arguments.list.json, "Print it as JSON");
  CLI::Option* link = me.add_flag("--link", options.wants_link,
                                  "Print a link and a code that carry you to another device")
                          ->excludes(json);
  CLI::Option* use =
      me.add_option("--use", options.code,
                    "Become who you are on the device that printed this code or link")
          ->type_name("CODE")
          ->check(identifier())
          ->excludes(json, link);
  me.add_flag("--forget", options.forgets, "Start afresh, as someone new")
      ->excludes(json, link, use);
  me.add_flag("-y,--yes", options.is_sure, "Do not ask before replacing who you are");
  add_common(me, arguments);
}

void add_event(CLI::App& app, Arguments& arguments) {
  CLI::App& event =
      *app.add_subcommand("event", "Run, enter or watch a tournament")->require_subcommand(1);
  event.footer(
      "Examples:\n  ttt event create --arena 20m --game ultimate --clock 60+2 --title 'Club "
      "night'\n"
      "  ttt event join 1k3d90w2xq7ma --name ada\n  ttt event start 1k3d90w2xq7ma\n"
      "  ttt event enter 1k3d90w2xq7ma hard submissions/\n  ttt event standings 1k3d90w2xq7ma "
      "--csv");

  CLI::App& create =
      *event.add_subcommand("create", "Make an event, of which you are the organiser");
  CLI::Option_group& format = *create.add_option_group("Format");
  format
      .add_option("--arena", arguments.event.arena_time,
                  "Pair whoever is free, for this long, such as 20m")
      ->type_name("TIME")
      ->check(lc2::parsed_by(parse_arena_time));
  format.add_flag("--round-robin")->description("Everyone plays everyone, as X and as O");
  format.require_option(1);
  add_game_and_clock(create, arguments);
  create.add_option("--title", arguments.event.title, "What to call it")
      ->type_name("TEXT")
      ->check(short_text(240));
  create.add_flag("--private", arguments.is_private, "Keep it and its matches out of the lists");

  const auto command = [&](const char* name, const char* help) -> CLI::App& {
    CLI::App& each = *event.add_subcommand(name, help);
    each.add_option("EVENT", arguments.subject, "Its ID or link")->required()->check(identifier());
    return each;
  };
  CLI::App& join = command("join", "Enter, and play each match that you are given");
  add_player(join, arguments);
  join.add_flag("--raw", arguments.common.is_raw,
                "In a pipe, every byte of stdin is a key, white space too");
  command("watch", "Show the standings as they change");
  command("start", "Start your event");
  command("end", "End your event now");
  command("remove", "Remove an entrant from your event, with all of their games")
      .add_option("ENTRANT", arguments.event.entrant, "Their tag or name")
      ->required()
      ->check(identifier());
  command("enter", "Enter LC-2 players, which the server runs, in your event")
      .add_option("PLAYER", arguments.event.players,
                  "easy, medium, hard; or with --uploads a program, or a folder of them")
      ->required()
      ->check(player_for_server());
  add_formats(command("standings", "Print the standings"), arguments, "Print them as JSON");
  add_formats(command("games", "Print the games that count"), arguments, "Print them as JSON");
  add_formats(*event.add_subcommand("list", "List public events"), arguments,
              "Print the protocol's EventList as JSON");
  add_common(event, arguments);
  for (CLI::App* each : event.get_subcommands({})) add_common(*each, arguments);
}

}  // namespace ttt::cli
