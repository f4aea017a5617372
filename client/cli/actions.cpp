#include "cli/actions.hpp"

#include <algorithm>
#include <cmath>

#include "cli/codes.hpp"
#include "cli/events.hpp"
#include "cli/identity.hpp"
#include "cli/links.hpp"
#include "cli/upload.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "lc2/times.hpp"
#include "ttt/client/dialer.hpp"
#include "ttt/names.hpp"

namespace ttt::cli {
namespace {

using namespace std::chrono_literals;

SavedSeat new_seat(const Common& common) {
  saved::Seat saved;
  // A visitor types their token to come back.
  saved.set_token(common.door ? make_code(kGroupsInCode) : client::make_token());
  if (common.door) return SavedSeat(saved);
  saved.set_servers(common.servers_or_default());
  saved.set_tls(common.tls);
  saved.set_ca_file(common.ca_file);
  const std::filesystem::path state = lc2::state_directory();
  SavedSeat::remove_stale(state);
  return {state, saved};
}

std::string upload_name_for(const std::vector<client::UploadFile>& files) {
  return std::string(kUploadPrefix) + std::filesystem::path(files.front().name).stem().native();
}

void seat_opponent(const std::string& against, Entry& entry) {
  using lc2::players::NamedPlayer;
  if (NamedPlayer::kind_of(against) == NamedPlayer::Kind::kFile)
    entry.upload = gather_program(NamedPlayer(against).text());
  entry.request.mutable_host()->set_against(entry.upload.empty() ? against
                                                                 : upload_name_for(entry.upload));
}

Entry ask_for_seat(const std::string& command, const Arguments& arguments) {
  Entry entry{.seat = new_seat(arguments.common)};
  const auto fill = [&](auto& request) {
    request.set_token(entry.seat->fields.token());
    request.set_name(lc2::printable(arguments.name));
    request.set_bot(!arguments.player.empty());
    request.set_me(secret_for_playing(arguments.common));
    if constexpr (requires { request.game(); }) {
      request.set_game(command == "solo" ? command : arguments.game);
      *request.mutable_clock() = parse_clock(arguments.clock);
    }
    return &request;
  };
  if (command == "join") {
    fill(*entry.request.mutable_join())->set_invite(lc2::printable(arguments.subject));
    return entry;
  }
  if (command == "play" && arguments.against.empty()) {
    fill(*entry.request.mutable_play());
    return entry;
  }
  v1::Host& host = *fill(*entry.request.mutable_host());
  host.set_unlisted(arguments.is_private);
  host.set_open(arguments.is_open);
  if (!arguments.against.empty()) seat_opponent(arguments.against, entry);
  if (!arguments.program_file.empty()) {
    Upload upload = gather_upload(arguments.program_file, arguments.manifest_file);
    entry.upload = std::move(upload.files);
    entry.upload_note = std::move(upload.note);
    host.set_game(upload_name_for(entry.upload));
    host.set_public_(arguments.is_public || arguments.is_open);
  }
  return entry;
}

// The token only makes the request safe to repeat, so no seat is saved.
Entry ask_for_exhibition(const Arguments& arguments) {
  Entry entry;
  v1::Host& host = *entry.request.mutable_host();
  host.set_token(client::make_token());
  host.set_game(arguments.game);
  host.set_player(arguments.between.front());
  seat_opponent(arguments.between.back(), entry);
  return entry;
}

// The level for someone who has asked for none.
std::string middling_player(const Arguments& arguments) {
  const v1::GameList list = fetch_games(arguments.common);
  const auto game = std::ranges::find(
      list.games(), arguments.game.empty() ? "classic" : arguments.game, &v1::GameSummary::name);
  if (game == list.games().end() || game->players().empty())
    throw std::runtime_error("this server has no player for that game");
  return game->players(game->players_size() / 2);
}

Entry resume_by_code(const std::string& typed) {
  Entry entry{.seat = SavedSeat(saved::Seat())};
  entry.seat->fields.set_token(tidy_code(typed, kGroupsInCode));
  if (entry.seat->fields.token().empty())
    throw std::runtime_error("give the code that your seat showed, such as 7K2M-Q9XD-40TB-WN5C");
  entry.request.mutable_resume()->set_token(entry.seat->fields.token());
  return entry;
}

Entry entry_for(const std::string& command, Arguments& arguments, const v1::Watch& watch) {
  if (!arguments.between.empty()) return ask_for_exhibition(arguments);
  Entry entry;
  if (command == "watch") {
    *entry.request.mutable_watch() = watch;
  } else if (command != "resume") {
    entry = ask_for_seat(command, arguments);
  } else if (arguments.common.door) {
    entry = resume_by_code(arguments.subject);
  } else {
    entry = choose_seat(arguments.common, arguments.subject, arguments.seat);
    entry.request.mutable_resume()->set_bot(!arguments.player.empty());
  }
  if (!arguments.player.empty()) entry.player.emplace(arguments.player);
  return entry;
}

// Returns whether the subject is now the invite from a link. A visitor can name no other server.
bool follow_link(Arguments& arguments) {
  const std::optional<Link> link = parse_link(arguments.subject);
  if (!link) return false;
  if (link->code.empty()) throw std::runtime_error("that link is cut short; ask for it again");
  arguments.subject = link->code;
  if (Common& common = arguments.common; !common.door && common.servers.empty()) {
    common.servers = link->page;
    // Its organiser is known only at the address that they dialled to make it.
    if (is_event_id(link->code)) common = Identity::where_made(link->code, common);
  }
  return link->is_invite;
}

}  // namespace

v1::Clock parse_clock(const std::string& text) {
  const auto to_ms = [&](std::string_view part, std::chrono::milliseconds least) {
    try {
      return static_cast<std::uint32_t>(std::lround(lc2::parse_time(part, least, 24h) / 1ms));
    } catch (const std::invalid_argument&) {
      throw std::invalid_argument("'" + text +
                                  "' is not SECONDS+INCREMENT, such as 60+2, each at most a day");
    }
  };
  v1::Clock clock;
  if (text.empty()) return clock;
  const std::size_t plus = text.find('+');
  clock.set_initial_ms(to_ms(std::string_view(text).substr(0, plus), 1ms));
  if (plus != std::string::npos) {
    clock.set_increment_ms(to_ms(std::string_view(text).substr(plus + 1), 0ms));
  }
  return clock;
}

int carry_out(const std::string& command, Arguments arguments) {
  Common& common = arguments.common;
  if (command == "list") return run_list(common, arguments.list);
  if (command == "games") return run_games(common, arguments.list);
  if (command == "me") return run_me(arguments);

  v1::Watch watch;
  watch.set_by_invite(follow_link(arguments));
  watch.set_match(lc2::printable(arguments.subject));
  if (command.starts_with("event "))
    return run_event(command.substr(command.find(' ') + 1), arguments);
  if ((command == "join" || command == "watch") && is_event_id(arguments.subject))
    return run_event(command, arguments);
  if (command == "replay") return run_replay(common, watch, arguments.cast_file);
  if (command == "debug") return run_debug(common, watch, arguments.debugger_commands);

  for (;;) {
    Entry entry = entry_for(command, arguments, watch);
    // A player's stderr would be drawn over the screen.
    const bool has_screen = is_interactive() && !entry.player;
    const auto [exit_code, wish] =
        has_screen ? run_screen(common, std::move(entry)) : run_filter(common, entry);
    if (wish == Parting::Wish::kToPlayTheLc2) {
      arguments.against = middling_player(arguments);
    } else if (!arguments.repeats || exit_code != 0 || wish == Parting::Wish::kToStop) {
      return exit_code;
    }
  }
}

}  // namespace ttt::cli
