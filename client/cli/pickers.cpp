#include "cli/pickers.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/event_scene.hpp"
#include "cli/events.hpp"
#include "cli/output.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

constexpr std::uint32_t kMostMatchesOfAKind = 50;
constexpr char kFind = '/';
constexpr char kBack = 'q';

// The first nine of a list can be chosen by their numbers.
char key_for(std::size_t place) {
  return place < 9 ? static_cast<char>('1' + place) : '\0';
}

void add_find_and_back(MenuPage& page, const std::string& search) {
  page.items.push_back({.key = kFind,
                        .label = search.empty() ? "Find by name" : "Find    " + search,
                        .prompt = "Part of a name",
                        .text = search,
                        .starts_group = true});
  page.items.push_back({kBack, "Back"});
}

MenuItem item_for(const v1::GameSummary& game, std::size_t place) {
  return {.key = key_for(place),
          .label = fmt::format("{:<12}  {}", lc2::printable(game.name()),
                               game.seats() == 1 ? "for one" : "for two"),
          .starts_group = place == 0,
          .detail = game.description()};
}

bool has_free_seat(const v1::MatchSummary& match) {
  return match.can_be_joined() || match.has_invite();
}

MenuItem item_for(const v1::MatchSummary& match, std::size_t place) {
  constexpr std::size_t kOtherColumns = 15;
  const std::size_t room =
      (std::max<std::size_t>(Terminal::look().columns, 20) - kOtherColumns) / 2;
  std::string label =
      fmt::format("Watch {} v {}", view::labelled(match.x_name(), match.x_bot(), room),
                  view::labelled(match.o_name(), match.o_bot(), room));
  if (match.players() == 1) {
    const std::string name =
        view::labelled(match.x_name() + match.o_name(), match.x_bot() || match.o_bot(), room);
    label = has_free_seat(match) ? "Play  " + name + ", who waits" : "Watch " + name;
  }
  std::string detail = match.game();
  if (match.clock().initial_ms() > 0) detail += ", clock " + format_clock(match.clock());
  if (match.spectators() > 0) detail += fmt::format(", {} watching", match.spectators());
  detail += fmt::format(", {} old", age_of(match.created_unix_ms()));
  return {.key = key_for(place), .label = label, .starts_group = place == 0, .detail = detail};
}

// Those who wait come first, and are asked for apart, so that a busy server does not bury them.
std::vector<v1::MatchSummary> fetch_live(const Common& common, const std::string& search) {
  std::vector<v1::MatchSummary> matches;
  for (const bool is_waiting : {true, false}) {
    v1::List request;
    request.set_lobby_order(true);
    request.set_waiting(is_waiting);
    request.set_search(search);
    const v1::MatchList list = fetch_matches(common, request, kMostMatchesOfAKind);
    std::ranges::copy_if(list.matches(), std::back_inserter(matches),
                         [&](const auto& each) { return has_free_seat(each) == is_waiting; });
  }
  return matches;
}

}  // namespace

std::optional<std::string> pick_game(Menu& menu, const Common& common, const std::string& present) {
  const v1::GameList all = fetch_games(common);
  for (std::string search;;) {
    MenuPage page{.title = "Games"};
    std::vector<std::string> names;
    for (const v1::GameSummary& game : all.games()) {
      if (lc2::to_lower(game.name()).find(lc2::to_lower(search)) == std::string::npos) continue;
      if (game.name() == present) page.selected = names.size();
      page.items.push_back(item_for(game, names.size()));
      names.push_back(game.name());
    }
    if (names.empty()) page.notice = "No game has that in its name.";
    add_find_and_back(page, search);

    const std::optional<Menu::Choice> choice = menu.choose(std::move(page));
    if (!choice || choice->key == kBack) return std::nullopt;
    if (!choice->is_paste && choice->key != kFind) return names.at(choice->place);
    search = choice->text;
  }
}

std::optional<Opponent> pick_opponent(Menu& menu, const Common& common,
                                      const std::string& present) {
  const v1::GameList all = fetch_games(common);
  MenuPage page{.title = "Play the LC-2"};
  std::vector<Opponent> opponents;
  for (const v1::GameSummary& game : all.games()) {
    for (const std::string& level : game.players()) {
      const bool is_first = &level == &game.players(0);
      if (is_first && game.name() == present) page.selected = opponents.size();
      page.items.push_back(
          {.key = key_for(opponents.size()),
           .label = fmt::format("{:<12}  {}", lc2::printable(game.name()), lc2::printable(level)),
           .starts_group = is_first,
           .detail = game.description()});
      opponents.push_back({game.name(), level});
    }
  }
  if (opponents.empty()) return Opponent{"solo"};  // An older server has nothing else.
  opponents.push_back({"solo"});
  page.items.push_back({.key = 's',
                        .label = "solo",
                        .starts_group = true,
                        .detail = "A sitting of classic, with scores, levels and cheating"});
  page.items.push_back({kBack, "Back"});
  const std::optional<Menu::Choice> choice = menu.choose(std::move(page));
  if (!choice || choice->key == kBack || choice->is_paste) return std::nullopt;
  return opponents.at(choice->place);
}

std::optional<v1::Event> pick_event(Menu& menu, const Common& common) {
  const v1::EventList list = fetch_events(common);
  MenuPage page{.title = "Enter an event"};
  for (const v1::Event& event : list.events()) {
    page.items.push_back(
        {.key = key_for(page.items.size()),
         .label = fmt::format("{:<8}  {}", name_of(event.phase()), title_of(event)),
         .starts_group = page.items.empty(),
         .detail = fmt::format("{}, {} entered", terms_of(event), event.entrants())});
  }
  if (page.items.empty())
    page.notice = "There is no public event. The page and 'ttt event create' can make one.";
  page.items.push_back({.key = kBack, .label = "Back", .starts_group = true});
  const std::optional<Menu::Choice> choice = menu.choose(std::move(page));
  if (!choice || choice->is_paste || choice->key == kBack) return std::nullopt;
  return list.events(static_cast<int>(choice->place));
}

std::optional<v1::MatchSummary> pick_match(Menu& menu, const Common& common) {
  constexpr std::size_t kLongestSearch = 100;
  for (std::string search;;) {
    const std::vector<v1::MatchSummary> matches = fetch_live(common, search);
    MenuPage page{
        .title = "Who is here",
        .items = {{.key = 't', .label = "Watch one match after another", .starts_group = true}}};
    for (std::size_t at = 0; at < matches.size(); ++at)
      page.items.push_back(item_for(matches[at], at));
    if (matches.empty())
      page.notice =
          search.empty() ? "Nobody is waiting or playing just now." : "Nobody has that name.";
    add_find_and_back(page, search);
    page.items.insert(page.items.end() - 1, {'r', "Look again"});

    const std::optional<Menu::Choice> choice = menu.choose(std::move(page));
    if (!choice || choice->key == kBack) return std::nullopt;
    if (choice->is_paste || choice->key == kFind) {
      search = lc2::printable(choice->text.substr(0, kLongestSearch));
    } else if (choice->key != 'r') {
      return choice->key == 't' ? v1::MatchSummary() : matches.at(choice->place - 1);
    }
  }
}

}  // namespace ttt::cli
