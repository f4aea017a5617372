#include "cli/options.hpp"

#include <cmath>

#include "lc2/text.hpp"
#include "lc2/times.hpp"
#include "ttt/client/servers.hpp"

namespace ttt::cli {

using namespace std::chrono_literals;

// Keeps a request within a frame, so that the server can say what is wrong with it.
CLI::Validator short_text(std::size_t most_bytes) {
  return lc2::parsed_by([most_bytes](const std::string& text) {
    if (text.size() > most_bytes) throw std::invalid_argument("it is far too long");
  });
}

CLI::Validator not_empty() {
  return lc2::parsed_by([](const std::string& text) {
    if (text.empty()) throw std::invalid_argument("it is empty");
  });
}

CLI::Validator identifier() {
  return short_text() & lc2::parsed_by([](const std::string& text) {
           if (text.empty() || text != lc2::printable(text)) {
             throw std::invalid_argument("it is empty or not text");
           }
         });
}

void add_common(CLI::App& app, Arguments& arguments) {
  Common& common = arguments.common;
  app.add_option("--server", common.servers,
                 "The first of these, or of pages' URLs, that answers; else TTT_SERVER, else "
                 "127.0.0.1:7306")
      ->type_name("HOST[:PORT],...")
      ->check(lc2::parsed_by([](const std::string& text) { return client::dialer_for(text); }));
  app.add_option("--name", arguments.name, "What others see; by default your user name")
      ->type_name("NAME")
      ->check(short_text());
  app.add_flag("--tls", common.tls, "Connect with TLS, and check the server's certificate");
  app.add_option("--ca", common.ca_file, "Check it against this PEM file; implies --tls")
      ->type_name("FILE");
  const auto parse_wait = [](const std::string& text) {
    return lc2::parse_time(text, 0s, 12 * 24h);
  };
  app.add_option_function<std::string>(
         "--retry-for",
         [&, parse_wait](const std::string& text) {
           common.retry_seconds = static_cast<std::uint32_t>(std::ceil(parse_wait(text).count()));
         },
         "How long to try reconnecting; by default 600")
      ->type_name("SECONDS")
      ->check(lc2::parsed_by(parse_wait));
}

CLI::Validator player_for_server() {
  using lc2::players::NamedPlayer;
  return lc2::parsed_by([](const std::string& text) {
    if (text.empty() || NamedPlayer::kind_of(text) == NamedPlayer::Kind::kCommand)
      throw std::invalid_argument(
          "a server runs only easy, medium, hard or an LC-2 program; "
          "a command can play with --player");
  });
}

void add_game_and_clock(CLI::App& app, Arguments& arguments) {
  app.add_option("--game", arguments.game, "One of those in 'ttt games'; by default classic")
      ->type_name("NAME")
      ->check(identifier());
  app.add_option("--clock", arguments.clock, "Seconds for each player, plus an increment a move")
      ->type_name("60+2")
      ->check(lc2::parsed_by(parse_clock));
}

void add_player(CLI::App& app, Arguments& arguments) {
  app.add_option(
         "--player", arguments.player,
         "It plays your seat, as a bot: easy, medium, hard, an LC-2 program or exec:COMMAND")
      ->type_name("PLAYER")
      ->check(not_empty());
}

void add_formats(CLI::App& app, Arguments& arguments, const std::string& json_help) {
  CLI::Option* json = app.add_flag("--json", arguments.list.json, json_help);
  app.add_flag("--csv", arguments.list.csv, "Print it for a spreadsheet")->excludes(json);
}

}  // namespace ttt::cli
