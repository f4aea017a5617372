// `ttt ssh-door`: what a stranger gets from `ssh play@host`. Their command is only ever compared
// with a short list, so it can name no option, file or server, and it reaches no shell.
#include <algorithm>
#include <array>
#include <csignal>
#include <sstream>

#include <boost/asio/ip/address.hpp>
#include <fmt/format.h>

#include "cli/actions.hpp"
#include "cli/codes.hpp"
#include "cli/menu.hpp"
#include "cli/output.hpp"
#include "lc2/text.hpp"
#include "ttt/client/servers.hpp"

namespace ttt::cli {
namespace {

constexpr std::size_t kLongestCommand = 200;

struct Offer {
  enum class Subject { kNone, kOptional, kRequired };

  std::string_view name;
  Subject subject = Subject::kNone;
};

constexpr auto kOffers = std::to_array<Offer>({{"play"},
                                               {"host"},
                                               {"solo"},
                                               {"list"},
                                               {"games"},
                                               {"me"},
                                               {"event list"},
                                               {"event join", Offer::Subject::kRequired},
                                               {"event watch", Offer::Subject::kRequired},
                                               {"watch", Offer::Subject::kOptional},
                                               {"join", Offer::Subject::kRequired},
                                               {"replay", Offer::Subject::kRequired},
                                               {"resume", Offer::Subject::kRequired}});

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Door door_from_environment(const std::string& public_name, std::chrono::milliseconds idle_limit) {
  std::string visitor;
  std::string their_port;
  std::string host;
  std::string port;
  std::istringstream(variable("SSH_CONNECTION")) >> visitor >> their_port >> host >> port;
  boost::system::error_code error;
  boost::asio::ip::make_address(visitor, error);
  if (error)
    throw std::runtime_error(
        "ssh-door is for OpenSSH's ForceCommand, and SSH_CONNECTION is not set");
  if (!public_name.empty()) return {visitor, "ssh -t " + public_name, idle_limit};
  return {
      visitor,
      fmt::format("ssh -t {}{}@{}", port == "22" ? "" : "-p " + port + ' ', variable("USER"), host),
      idle_limit};
}

bool is_offered(const std::string& command, const std::string& subject) {
  const auto* offer = std::ranges::find(kOffers, command, &Offer::name);
  if (offer == kOffers.end() || subject.starts_with('-')) return false;
  return offer->subject == Offer::Subject::kOptional ||
         subject.empty() == (offer->subject == Offer::Subject::kNone);
}

// What a visitor typed, which is [use CODE] [COMMAND [SUBJECT]].
struct Wish {
  std::string code;
  std::string command;
  std::string subject;
};

Wish parse_wish(const std::string& line) {
  Wish wish;
  std::istringstream words(line);
  const auto next_word = [&] {
    std::string word;
    words >> word;
    return lc2::to_lower(word);
  };
  wish.command = next_word();
  if (wish.command == "use" && words >> wish.code) {
    wish.command = next_word();
    if (wish.command.empty() && !is_interactive()) wish.command = "me";
  }
  if (wish.command == "event") wish.command += ' ' + next_word();
  std::getline(words >> std::ws, wish.subject, '\0');
  return wish;
}

// Every visitor has the same user name, so it cannot stand for theirs. Nothing, after Ctrl-C.
std::optional<std::string> ask_for_name(const Common& common) {
  constexpr std::size_t kUsualLongestName = 32;
  Menu menu(common.idle_limit());
  MenuPage page{.title = "What should others call you?", .question = {{"Your name, if you like"}}};
  for (;;) {
    const std::optional<Menu::Choice> choice = menu.choose(page);
    if (!choice) return std::nullopt;
    if (lc2::count_characters(choice->text) <= kUsualLongestName) return choice->text;
    page.title = fmt::format("A name may have {} characters.", kUsualLongestName);
    page.question->typed = choice->text;
  }
}

int serve(const std::string& command, Arguments arguments) {
  if (is_interactive() && (command == "play" || command == "host" || command.ends_with("join"))) {
    const std::optional<std::string> name = ask_for_name(arguments.common);
    if (!name) return kExitInterrupted;
    arguments.name = *name;
  }
  return carry_out(command, std::move(arguments));
}

}  // namespace

int run_door(const Common& common, const std::string& public_name,
             std::chrono::milliseconds idle_limit) {
  Arguments arguments{
      .common = {.servers = common.servers.empty() ? "http://127.0.0.1:7380/" : common.servers,
                 .ca_file = common.ca_file,
                 .tls = common.tls,
                 .door = door_from_environment(public_name, idle_limit)}};
  const client::Dialer dialer = client::dialer_for(arguments.common.servers);
  if (dialer.pages.size() != dialer.addresses.size()) {
    throw std::runtime_error(
        "ssh-door's --server must be the page's URL, since only that way can it pass on a "
        "visitor's address");
  }
  // There is no shell to come back from, and no place for a core file.
  std::signal(SIGTSTP, SIG_IGN);
  std::signal(SIGQUIT, SIG_IGN);

  const std::string line = variable("SSH_ORIGINAL_COMMAND");
  const Wish wish = parse_wish(line);
  arguments.subject = wish.subject;
  const bool wants_lobby = wish.command.empty() && is_interactive();
  if (line.size() <= kLongestCommand && (wants_lobby || is_offered(wish.command, wish.subject))) {
    arguments.common.door->secret = wish.code.empty()
                                        ? make_code(kGroupsInSecret)
                                        : secret_from_code(arguments.common, wish.code);
    return wants_lobby ? run_lobby(arguments, false) : serve(wish.command, arguments);
  }
  note(
      fmt::format("run {} alone for the lobby, or with one of: play, host, join CODE, solo, watch "
                  "[MATCH], replay MATCH, resume CODE, list, games, event join ID, event watch ID, "
                  "event list, me, "
                  "use CODE [COMMAND]",
                  arguments.common.door->command));
  return 2;
}

}  // namespace ttt::cli
