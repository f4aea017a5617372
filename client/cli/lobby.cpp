// `ttt` with no command: a menu of the other commands, which comes back after each.
#include <algorithm>
#include <array>
#include <sstream>

#include <fmt/format.h>

#include "cli/actions.hpp"
#include "cli/links.hpp"
#include "cli/lobby_memory.hpp"
#include "cli/menu.hpp"
#include "cli/output.hpp"
#include "cli/pickers.hpp"
#include "cli/survey.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "ttt/client/servers.hpp"
#include "ttt/url.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

constexpr auto kClocks = std::to_array<std::string_view>({"", "15+1", "60+2", "300"});
constexpr std::size_t kMostSeatsShown = 5;
constexpr std::chrono::milliseconds kLongestWaitForSeats{1500};

class Lobby {
 public:
  // A flag comes first, then TTT_SERVER, then what was remembered.
  Lobby(Arguments arguments, bool is_name_given) : arguments_(std::move(arguments)) {
    Common& common = arguments_.common;
    if (common.door) return;
    memory_ = LobbyMemory(lc2::state_directory());
    if (!memory_.trouble().empty()) notice_ = view::as_sentence("the file " + memory_.trouble());
    if (is_name_given) set_name(arguments_.name);
    if (memory_.fields.has_name()) arguments_.name = memory_.fields.name();
    if (!common.servers.empty()) {
      set_server(common.servers);
    } else if (common.usual_servers.empty()) {
      common.usual_servers = memory_.fields.servers();
      common.tls |= memory_.fields.tls();
      if (common.ca_file.empty()) common.ca_file = memory_.fields.ca_file();
    }
  }

  int run() {
    for (char last = 'p'; !is_leaving_;) {
      if (!menu_) {
        find_seats();
        if (live_seats_ > 0) last = '1';
        menu_.emplace(arguments_.common.idle_limit());
      }
      MenuPage page{"Tic-tac-toe on the LC-2", items(), 0, std::exchange(notice_, {})};
      page.selected = (std::ranges::find(page.items, last, &MenuItem::key) - page.items.begin()) %
                      page.items.size();
      const std::optional<Menu::Choice> choice = menu_->choose(std::move(page));
      if (!choice || choice->key == 'q') return 0;
      last = choice->is_paste ? 'j' : choice->key;
      try {
        take(*choice);
      } catch (const IdleTooLong&) {
        throw;
      } catch (const std::exception& error) {
        notice_ = view::as_sentence(error.what());
      }
    }
    return kExitInterrupted;
  }

 private:
  using Standing = SurveyedSeat::Standing;

  Common for_saved_seats() const { return {.program = arguments_.common.program}; }

  void find_seats() {
    if (arguments_.common.door) return;
    seats_ = survey(SavedSeat::load_all(lc2::state_directory()), for_saved_seats(),
                    kLongestWaitForSeats);
    std::erase_if(seats_, [](const SurveyedSeat& each) {
      return each.standing == Standing::kNeverAnswered || each.standing == Standing::kGone;
    });
    while (seats_.size() > kMostSeatsShown) seats_.pop_back();
    live_seats_ = std::ranges::count(seats_, Standing::kLive, &SurveyedSeat::standing);
  }

  void add_seats(std::vector<MenuItem>& items, std::size_t first, std::size_t end) const {
    for (std::size_t at = first; at < end; ++at) {
      const auto& [seat, standing, opponent, news] = seats_[at];
      const std::string& game = seat.fields.game();
      items.push_back(
          {.key = static_cast<char>('1' + at),
           .label = standing == Standing::kOver
                        ? fmt::format("See how {}{} ended", game, opponent)
                        : fmt::format("Go on as {}{} in {}", seat.fields.seat(), opponent, game),
           .starts_group = at == first,
           .detail = news});
    }
  }

  std::vector<MenuItem> items() const {
    const auto shown = [](const std::string& text, const char* otherwise) {
      return text.empty() ? otherwise : text;
    };
    std::vector<MenuItem> items;
    add_seats(items, 0, live_seats_);  // First, since a forfeit may be running.
    items.insert(items.end(), {{.key = 'p', .label = "Play now", .starts_group = true},
                               {'i', "Invite a friend"},
                               {'j', "Join a friend", "The invite or its link"},
                               {'l', "Play the LC-2"},
                               {'w', "Watch, or see who is waiting"},
                               {'e', "Events"},
                               {'m', "Me"}});
    if (arguments_.common.door)
      items.push_back({'r', "Go back to a match", "The code that your seat showed"});
    add_seats(items, live_seats_, seats_.size());
    items.push_back({'n', "Name    " + shown(arguments_.name, "anonymous"), "Your name",
                     arguments_.name, true});
    items.push_back({'g', "Game    " + shown(arguments_.game, "classic")});
    items.push_back({'c', "Clock   " + shown(arguments_.clock, "none")});
    if (const std::string server = arguments_.common.servers_or_default();
        !arguments_.common.door) {
      items.push_back({'s', "Server  " + server, "HOST[:PORT], or its page's URL", server});
    }
    items.push_back({'q', "Quit"});
    return items;
  }

  void take(const Menu::Choice& choice) {
    if (choice.is_paste) return follow(choice.text);
    switch (choice.key) {
      case 'p': return go("play", arguments_);
      case 'i': return go("host", arguments_);
      case 'l': return choose_opponent();
      case 'w': return choose_match();
      case 'e': return choose_event();
      case 'm': return show_me();
      case 'n': return set_name(choice.text);
      case 's': return change_server(choice.text);
      case 'g': return choose_game();
      case 'c': return set_next_clock();
      case 'j':
        if (parse_pasted(choice.text)) return follow(choice.text);
        [[fallthrough]];
      case 'r':
        if (!choice.text.empty()) go(choice.key == 'j' ? "join" : "resume", about(choice.text));
        return;
      default: return resume(seats_.at(choice.key - '1').seat);
    }
  }

  Arguments about(const std::string& subject) const {
    Arguments arguments = arguments_;
    arguments.subject = subject;
    return arguments;
  }

  void go(const std::string& command, Arguments arguments) {
    menu_.reset();
    const int exit_code = carry_out(command, std::move(arguments));
    // The menu would cover the code that a visitor needs to come back.
    is_leaving_ = arguments_.common.door && exit_code == kExitInterrupted;
  }

  void follow(const std::string& pasted) {
    const std::optional<Link> link = parse_pasted(pasted);
    if (!link)
      throw std::runtime_error("what you pasted is neither an invite nor a link to a match");
    if (link->code.empty()) throw std::runtime_error("that link is cut short; ask for it again");
    Arguments arguments = about(link->code);
    // The link says how its own server is reached. A visitor can name no other.
    if (Common& common = arguments.common; !link->page.empty() && !common.door) {
      if (!is_on_own_server(*link)) common.ca_file.clear();
      common.tls = link->needs_tls || !common.ca_file.empty();
      common.servers = link->page;
    }
    go(link->is_invite ? "join" : "watch", std::move(arguments));
  }

  void choose_game() {
    const std::string present = arguments_.game.empty() ? "classic" : arguments_.game;
    if (const auto game = pick_game(*menu_, arguments_.common, present)) arguments_.game = *game;
  }

  void choose_opponent() {
    const std::optional<Opponent> opponent =
        pick_opponent(*menu_, arguments_.common, arguments_.game);
    if (!opponent) return;
    Arguments arguments = arguments_;
    arguments.game = opponent->game;
    arguments.against = opponent->level;
    go(opponent->level.empty() ? "solo" : "play", std::move(arguments));
  }

  void choose_match() {
    const std::optional<v1::MatchSummary> match = pick_match(*menu_, arguments_.common);
    if (!match) return;
    if (match->has_invite()) return go("join", about(match->invite()));
    if (!match->can_be_joined()) return go("watch", about(match->match()));
    Arguments arguments = arguments_;
    arguments.game = match->game();
    arguments.clock = format_clock(match->clock());
    go("play", std::move(arguments));
  }

  void choose_event() {
    if (const std::optional<v1::Event> event = pick_event(*menu_, arguments_.common))
      go(event->phase() == v1::PHASE_FINISHED ? "event watch" : "event join",
         about(event->event()));
  }

  void show_me() {
    MenuPage page{.title = "Me", .items = {{'q', "Back"}}};
    std::istringstream lines(describe_me(arguments_.common));
    for (std::string line; std::getline(lines, line);) page.copyable.push_back(line);
    if (page.copyable.empty()) page.notice = "The server will remember you once you have played.";
    menu_->choose(std::move(page));
  }

  bool is_on_own_server(const Link& link) const {
    if (link.needs_tls && link.page == arguments_.common.servers_or_default()) return true;
    const std::optional<Url> url = parse_url(link.page);
    return url && link.page.starts_with("https:") &&
           arguments_.common.servers_or_default().find(url->address.host) != std::string::npos;
  }

  void resume(const SavedSeat& seat) {
    go("resume",
       {.common = for_saved_seats(), .subject = seat.fields.match(), .seat = seat.fields.seat()});
  }

  void set_next_clock() {
    arguments_.clock =
        kClocks[(std::ranges::find(kClocks, arguments_.clock) - kClocks.begin() + 1) %
                kClocks.size()];
  }

  void set_name(const std::string& name) {
    arguments_.name = lc2::printable(name);
    memory_.fields.set_name(arguments_.name);
    memory_.save();
  }

  // How to reach one server says nothing of the next.
  void change_server(const std::string& servers) {
    Common& common = arguments_.common;
    if (servers == common.servers_or_default()) return;
    if (!servers.empty()) client::dialer_for(servers);  // Throws if it is no address.
    common.tls = false;
    common.ca_file.clear();
    set_server(servers);
  }

  // As the usual one, so that a link still leads to its own.
  void set_server(const std::string& servers) {
    Common& common = arguments_.common;
    if (!servers.empty()) client::dialer_for(servers);  // Throws if it is no address.
    memory_.fields.set_servers(servers);
    memory_.fields.set_tls(common.tls);
    memory_.fields.set_ca_file(common.ca_file);
    common.usual_servers = servers;
    common.servers.clear();
    memory_.save();
  }

  Arguments arguments_;
  LobbyMemory memory_;
  std::vector<SurveyedSeat> seats_;
  std::size_t live_seats_ = 0;  // They are the first.
  std::string notice_;
  std::optional<Menu> menu_;
  bool is_leaving_ = false;
};

}  // namespace

int run_lobby(Arguments arguments, bool is_name_given) {
  return Lobby(std::move(arguments), is_name_given).run();
}

}  // namespace ttt::cli
