// `ttt` with no command: a menu of the other commands, which comes back after each.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "cli/actions.hpp"
#include "cli/links.hpp"
#include "cli/lobby_memory.hpp"
#include "cli/menu.hpp"
#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "ttt/client/servers.hpp"
#include "ttt/url.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

constexpr auto kClocks = std::to_array<std::string_view>({"", "15+1", "60+2", "300"});
constexpr std::size_t kMostSeatsShown = 5;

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
        menu_.emplace("Tic-tac-toe on the LC-2", last);
      }
      const std::optional<Menu::Choice> choice = menu_->choose(items(), std::exchange(notice_, {}));
      if (!choice || choice->key == 'q') return 0;
      last = choice->key;
      try {
        take(*choice);
      } catch (const std::exception& error) {
        notice_ = view::as_sentence(error.what());
      }
    }
    return kExitInterrupted;
  }

 private:
  void find_seats() {
    if (arguments_.common.door) return;
    seats_ = SavedSeat::load_all(lc2::state_directory());
    std::erase_if(seats_, [](const SavedSeat& each) { return each.fields.match().empty(); });
    while (seats_.size() > kMostSeatsShown) seats_.pop_back();
  }

  std::vector<Menu::Item> items() const {
    const auto shown = [](const std::string& text, const char* otherwise) {
      return text.empty() ? otherwise : text;
    };
    std::vector<Menu::Item> items{{.key = 'p', .label = "Play now", .starts_group = true},
                                  {'i', "Invite a friend"},
                                  {'j', "Join a friend", "The invite or its link"},
                                  {'l', "Play the LC-2"},
                                  {'w', "Watch"}};
    if (arguments_.common.door)
      items.push_back({'r', "Go back to a match", "The code that your seat showed"});
    for (std::size_t at = 0; at < seats_.size(); ++at) {
      const saved::Seat& seat = seats_[at].fields;
      items.push_back(
          {.key = static_cast<char>('1' + at),
           .label = fmt::format("Go on as {} in {} {}", seat.seat(), seat.game(), seat.match()),
           .starts_group = at == 0});
    }
    items.push_back({'n', "Name    " + shown(arguments_.name, "anonymous"), "Your name",
                     arguments_.name, true});
    items.push_back(
        {'g', "Game    " + shown(arguments_.game, "classic"), "A game's name", arguments_.game});
    items.push_back({'c', "Clock   " + shown(arguments_.clock, "none")});
    if (const std::string server = arguments_.common.servers_or_default();
        !arguments_.common.door) {
      items.push_back({'s', "Server  " + server, "HOST[:PORT], or its page's URL", server});
    }
    items.push_back({'q', "Quit"});
    return items;
  }

  void take(const Menu::Choice& choice) {
    switch (choice.key) {
      case 'p': return go("play");
      case 'i': return go("host");
      case 'l': return go("solo");
      case 'w': return go("watch");
      case 'n': return set_name(choice.text);
      case 's': return change_server(choice.text);
      case 'g': arguments_.game = choice.text; return;
      case 'c': return set_next_clock();
      case 'j':
      case 'r':
        if (!choice.text.empty()) go(choice.key == 'j' ? "join" : "resume", choice.text);
        return;
      default: return resume(seats_.at(choice.key - '1'));
    }
  }

  void go(const std::string& command, const std::string& subject = "") {
    Arguments arguments = arguments_;
    arguments.subject = subject;
    // The link says how its own server is reached.
    if (const auto link = parse_link(subject); link && !arguments.common.door) {
      if (!is_on_own_server(*link)) arguments.common.ca_file.clear();
      arguments.common.tls = !arguments.common.ca_file.empty();
    }
    menu_.reset();
    const int exit_code = carry_out(command, std::move(arguments));
    // The menu would cover the code that a visitor needs to come back.
    is_leaving_ = arguments_.common.door && exit_code == kExitInterrupted;
  }

  bool is_on_own_server(const Link& link) const {
    const std::optional<Url> url = parse_url(link.page);
    return url && link.page.starts_with("https:") &&
           arguments_.common.servers_or_default().find(url->address.host) != std::string::npos;
  }

  void resume(const SavedSeat& seat) {
    Arguments arguments{.common = {.program = arguments_.common.program},
                        .subject = seat.fields.match(),
                        .seat = seat.fields.seat()};
    menu_.reset();
    carry_out("resume", std::move(arguments));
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
  std::vector<SavedSeat> seats_;
  std::string notice_;
  std::optional<Menu> menu_;
  bool is_leaving_ = false;
};

}  // namespace

int run_lobby(Arguments arguments, bool is_name_given) {
  return Lobby(std::move(arguments), is_name_given).run();
}

}  // namespace ttt::cli
