// The commands of `ttt event` that ask or order one thing. event_room.cpp has those that stay.
#include "cli/events.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include <fmt/format.h>

#include "cli/conversation.hpp"
#include "cli/event_scene.hpp"
#include "cli/identity.hpp"
#include "cli/links.hpp"
#include "cli/output.hpp"
#include "cli/upload.hpp"
#include "lc2/program_file.hpp"
#include "lc2/text.hpp"
#include "lc2/times.hpp"
#include "ttt/json.hpp"
#include "ttt/names.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

int create_event(const Arguments& arguments) {
  Identity identity(arguments.common);
  v1::ClientFrame frame;
  v1::CreateEvent& request = *frame.mutable_create_event();
  request.set_me(identity.establish());
  request.set_token(client::make_token());
  request.set_title(lc2::printable(arguments.event.title));
  request.set_game(arguments.game);
  *request.mutable_clock() = parse_clock(arguments.clock);
  request.set_private_(arguments.is_private);
  if (!arguments.event.arena_time.empty())
    request.set_arena_ms(
        static_cast<std::uint32_t>(parse_arena_time(arguments.event.arena_time).count()));

  Conversation server(arguments.common);
  const std::string event = lc2::printable(server.ask(frame).event().event());
  identity.note_event(event);
  const std::string page = lc2::printable(server.page_url());
  print_result("event: " + event + '\n' +
               (page.empty() ? "" : fmt::format("link: {}#/event/{}\n", page, event)));
  if (!page.empty()) note(fmt::format("for a projector: {}#/wall/{}", page, event));
  note("once people have entered, run: ttt event start " + event);
  return 0;
}

class Organiser {
 public:
  explicit Organiser(const Arguments& arguments)
      : secret_(Identity(arguments.common).secret()), server_(arguments.common) {
    server_.open_event(arguments.subject);
  }

  v1::Standing order(v1::Organise::Action action, const std::string& subject = "",
                     std::vector<client::UploadFile> upload = {}) {
    v1::ClientFrame frame;
    frame.mutable_organise()->set_me(secret_);
    frame.mutable_organise()->set_action(action);
    frame.mutable_organise()->set_subject(lc2::printable(subject));
    return server_.ask(frame, std::move(upload)).place().standing();
  }

  bool has_lost_server() const { return server_.has_lost_server(); }

  // Throws unless this user is the organiser.
  void check() {
    v1::ClientFrame frame;
    frame.mutable_attend()->set_me(secret_);
    if (secret_.empty() || !server_.ask(frame).place().organiser())
      order(v1::Organise::ACTION_UNSPECIFIED);
  }

 private:
  std::string secret_;
  Conversation server_;
};

void print_entrant(std::string_view what, const v1::Standing& entrant) {
  print_result(fmt::format("{}: {} #{}\n", what, view::labelled(entrant.name(), false),
                           lc2::printable(entrant.tag())));
}

// A folder stands for the programs in it, and in each student's folder below it.
std::vector<std::string> with_folders_opened(const std::vector<std::string>& players) {
  std::vector<std::string> all;
  for (const std::string& player : players) {
    if (!fs::is_directory(player)) {
      all.push_back(player);
      continue;
    }
    std::set<std::string> found;
    for (fs::recursive_directory_iterator each(player), end; each != end; ++each) {
      const bool is_hidden = each->path().filename().native().starts_with('.');
      if (is_hidden || each.depth() >= 1) each.disable_recursion_pending();
      if (!is_hidden && each->is_regular_file() &&
          lc2::to_lower(each->path().extension().native()) == ".asm")
        found.insert(each->path());
    }
    if (found.empty()) throw std::runtime_error(player + " has no .asm file");
    all.insert(all.end(), found.begin(), found.end());
  }
  return all;
}

// A class often hands in files of one name, each in a folder of its own.
std::string entrant_name(const fs::path& file, const std::vector<std::string>& all) {
  const auto has_same_stem = [&](const fs::path& other) {
    return other != file && other.stem() == file.stem();
  };
  if (std::ranges::none_of(all, has_same_stem)) return file.stem();
  return absolute(file).lexically_normal().parent_path().filename();
}

// One student's mistake does not keep the others out.
int enter_players(const Arguments& arguments) {
  using lc2::players::NamedPlayer;
  const std::vector<std::string> players = with_folders_opened(arguments.event.players);
  Organiser organiser(arguments);
  organiser.check();
  std::map<std::string, std::string> file_named;
  std::size_t failures = 0;
  for (const std::string& player : players) {
    try {
      std::string name = player;
      std::vector<client::UploadFile> upload;
      if (NamedPlayer::kind_of(player) == NamedPlayer::Kind::kFile) {
        upload = gather_program(NamedPlayer(player).text());
        name = std::string(kUploadPrefix) + entrant_name(player, players);
      }
      if (const auto [first, is_new] = file_named.try_emplace(name, player);
          first->second != player)
        throw std::runtime_error("it would have the same name as " + first->second +
                                 "; rename one");
      print_entrant("entered",
                    organiser.order(v1::Organise::ACTION_ENTER, name, std::move(upload)));
    } catch (const lc2::SourceError& error) {
      std::fputs(error.what(), stderr);
      ++failures;
    } catch (const std::runtime_error& error) {
      if (players.size() == 1 || organiser.has_lost_server()) throw;
      note(player + ": " + error.what());
      ++failures;
    }
  }
  if (failures == 0) return 0;
  throw std::runtime_error(
      fmt::format("{} of {} players were not entered", failures, players.size()));
}

v1::Event fetch_standings(const Arguments& arguments) {
  Conversation server(arguments.common);
  server.open_event(arguments.subject);
  v1::ClientFrame question;
  question.mutable_read_standings();
  v1::Event all = server.ask(question).event();
  while (std::cmp_less(all.standings_size(), all.entrants())) {
    question.mutable_read_standings()->set_first(all.standings_size());
    const v1::Event page = server.ask(question).event();
    if (page.standings().empty()) break;
    all.mutable_standings()->MergeFrom(page.standings());
  }
  return all;
}

// The rows of a sheet, as objects whose keys are its headings.
Json to_objects(const Table& sheet) {
  Json rows = Json::array();
  for (std::size_t row = 1; row < sheet.size(); ++row) {
    Json& object = rows.emplace_back();
    for (std::size_t at = 0; at < sheet[row].size(); ++at) {
      const Cell& cell = sheet[row][at];
      object[sheet.front()[at].text] = cell.is_number ? Json::parse(cell.text) : Json(cell.text);
    }
  }
  return rows;
}

int print_standings(const Arguments& arguments) {
  const v1::Event event = fetch_standings(arguments);
  Table sheet{{"rank", "name", "tag", "points", "wins", "draws", "losses"}};
  for (const v1::Standing& row : event.standings())
    sheet.push_back(
        {row.rank(), row.name(), row.tag(), row.points(), row.wins(), row.draws(), row.losses()});
  if (arguments.list.json) {
    Json standings = to_objects(sheet);
    for (int at = 0; at < event.standings_size(); ++at) {
      standings[at]["bot"] = event.standings(at).bot();
      standings[at]["paused"] = event.standings(at).paused();
    }
    const Json all{{"event", event.event()},
                   {"title", event.title()},
                   {"game", event.game()},
                   {"started", event.phase() != v1::PHASE_WAITING},
                   {"finished", event.phase() == v1::PHASE_FINISHED},
                   {"standings", standings}};
    print_result(all.dump() + '\n');
  } else {
    print_result(arguments.list.csv ? to_csv(sheet) : to_columns(table_of_standings(event)));
  }
  return 0;
}

int print_games(const Arguments& arguments) {
  Conversation server(arguments.common);
  server.open_event(arguments.subject);
  Table sheet{{"match", "result", "x_name", "x_tag", "x_points", "o_name", "o_tag", "o_points"}};
  Table table{{"MATCH", "X", "O", "POINTS"}};
  v1::ClientFrame question;
  for (v1::ListEventGames& request = *question.mutable_list_event_games();;) {
    const v1::EventGameList page = server.ask(question).event_game_list();
    for (const v1::EventGame& game : page.games()) {
      sheet.push_back({game.match(), std::string(name_of(game.result())), game.x_name(),
                       game.x_tag(), game.x_points(), game.o_name(), game.o_tag(),
                       game.o_points()});
      table.push_back({game.match(),
                       view::labelled(game.x_name(), game.x_bot()) + " #" + game.x_tag(),
                       view::labelled(game.o_name(), game.o_bot()) + " #" + game.o_tag(),
                       fmt::format("{}-{}{}", game.x_points(), game.o_points(),
                                   game.result() == v1::RESULT_NONE ? " (not played out)" : "")});
    }
    if (page.next() <= request.first()) break;
    request.set_first(page.next());
  }
  if (arguments.list.json) {
    print_result(Json{{"games", to_objects(sheet)}}.dump() + '\n');
  } else {
    print_result(arguments.list.csv ? to_csv(sheet) : to_columns(table));
  }
  return 0;
}

int print_events(const Arguments& arguments) {
  const v1::EventList list = fetch_events(arguments.common);
  Table sheet{{"event", "state", "entrants", "created", "terms", "title"}};
  Table table{{"EVENT", "STATE", "ENTRANTS", "AGE", "TERMS", "TITLE"}};
  for (const v1::Event& each : list.events()) {
    sheet.push_back({each.event(), name_of(each.phase()), each.entrants(),
                     time_of(each.created_unix_ms()), terms_of(each), each.title()});
    table.emplace_back(sheet.back())[3] = age_of(each.created_unix_ms());
  }
  if (arguments.list.json) {
    print_result(to_json(list) + '\n');
  } else if (arguments.list.csv || !list.events().empty()) {
    print_result(arguments.list.csv ? to_csv(sheet) : to_columns(table));
  } else {
    note("there are no public events; make one with 'ttt event create'");
  }
  return 0;
}

}  // namespace

std::chrono::milliseconds parse_arena_time(const std::string& text) {
  using namespace std::chrono_literals;
  return std::chrono::round<std::chrono::milliseconds>(lc2::parse_time(text, 1s, 24h));
}

v1::EventList fetch_events(const Common& common) {
  v1::ClientFrame question;
  question.mutable_list_events();
  return Conversation(common).ask(question).event_list();
}

int run_event(const std::string& action, const Arguments& arguments) {
  if (action == "create") return create_event(arguments);
  if (action == "list") return print_events(arguments);
  if (!is_event_id(arguments.subject))
    throw std::runtime_error(
        "that is not an event's ID or link; 'ttt event list' shows the public ones");
  if (action == "join") return attend_event(arguments);
  if (action == "watch") return watch_event(arguments);
  if (action == "standings") return print_standings(arguments);
  if (action == "games") return print_games(arguments);
  if (action == "enter") return enter_players(arguments);
  if (action == "remove") {
    print_entrant("removed",
                  Organiser(arguments).order(v1::Organise::ACTION_REMOVE, arguments.event.entrant));
  } else {
    Organiser(arguments).order(action == "start" ? v1::Organise::ACTION_START
                                                 : v1::Organise::ACTION_END);
    note(action == "start" ? "the event has started" : "the event is over");
  }
  return 0;
}

}  // namespace ttt::cli
