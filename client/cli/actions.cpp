#include "cli/actions.hpp"

#include <cmath>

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

// A visitor types it to come back, so it is a token in itself: 80 bits, in letters not often
// misread.
std::string make_resume_code() {
  constexpr std::string_view kLetters = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  std::string code;
  for (const unsigned char bits : client::make_token()) {
    if (code.size() % 5 == 4) code += '-';
    code += kLetters[bits % kLetters.size()];
  }
  return code;
}

std::string tidy_resume_code(std::string_view typed) {
  std::string code;
  for (const unsigned char each : typed) {
    if (std::isalnum(each) == 0) continue;
    const auto letter = static_cast<char>(std::toupper(each));
    if (code.size() % 5 == 4) code += '-';
    code += letter == 'O' ? '0' : letter == 'I' || letter == 'L' ? '1' : letter;
  }
  if (code.size() != make_resume_code().size()) {
    throw std::runtime_error("give the code that your seat showed, such as 7K2M-Q9XD-40TB-WN5C");
  }
  return code;
}

SavedSeat new_seat(const Common& common) {
  saved::Seat saved;
  saved.set_token(common.door ? make_resume_code() : client::make_token());
  if (common.door) return SavedSeat(saved);
  saved.set_servers(common.servers_or_default());
  saved.set_tls(common.tls);
  saved.set_ca_file(common.ca_file);
  const std::filesystem::path state = lc2::state_directory();
  SavedSeat::remove_stale(state);
  return {state, saved};
}

Entry ask_for_seat(const std::string& command, const Arguments& arguments) {
  Entry entry{.seat = new_seat(arguments.common)};
  const auto fill = [&](auto& request) {
    request.set_token(entry.seat->fields.token());
    request.set_name(lc2::printable(arguments.name));
    if constexpr (requires { request.game(); }) {
      request.set_game(command == "solo" ? command : arguments.game);
      *request.mutable_clock() = parse_clock(arguments.clock);
    }
    return &request;
  };
  if (command == "play") fill(*entry.request.mutable_play());
  if (command == "host" || command == "solo") {
    fill(*entry.request.mutable_host())->set_unlisted(arguments.is_private);
  }
  if (!arguments.program_file.empty()) {
    Upload upload = gather_upload(arguments.program_file, arguments.manifest_file);
    entry.upload = std::move(upload.files);
    entry.upload_note = std::move(upload.note);
    v1::Host& host = *entry.request.mutable_host();
    host.set_game(std::string(kUploadPrefix) +
                  std::filesystem::path(entry.upload.front().name).stem().native());
    host.set_public_(arguments.is_public);
  }
  if (command == "join")
    fill(*entry.request.mutable_join())->set_invite(lc2::printable(arguments.subject));
  return entry;
}

Entry resume_by_code(const std::string& typed) {
  Entry entry{.seat = SavedSeat(saved::Seat())};
  entry.seat->fields.set_token(tidy_resume_code(typed));
  entry.request.mutable_resume()->set_token(entry.seat->fields.token());
  return entry;
}

// Returns whether the subject is now the invite from a link. A visitor can name no other server.
bool follow_link(Arguments& arguments) {
  const std::optional<Link> link = parse_link(arguments.subject);
  if (!link) return false;
  if (link->code.empty()) throw std::runtime_error("that link is cut short; ask for it again");
  arguments.subject = link->code;
  if (!arguments.common.door && arguments.common.servers.empty())
    arguments.common.servers = link->page;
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
  if (command == "games") return run_games(common, arguments.list.json);

  v1::Watch watch;
  watch.set_by_invite(follow_link(arguments));
  watch.set_match(lc2::printable(arguments.subject));
  if (command == "replay") return run_replay(common, watch, arguments.cast_file);
  if (command == "debug") return run_debug(common, watch, arguments.debugger_commands);

  Entry entry;
  if (command == "watch") {
    *entry.request.mutable_watch() = watch;
  } else if (command != "resume") {
    entry = ask_for_seat(command, arguments);
  } else {
    entry = common.door ? resume_by_code(arguments.subject)
                        : choose_seat(common, arguments.subject, arguments.seat);
  }
  return (is_interactive() ? run_screen : run_filter)(common, std::move(entry));
}

}  // namespace ttt::cli
