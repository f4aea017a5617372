// `ttt me`: who you are at a server, and carrying that to another device.
#include <unistd.h>

#include <iostream>

#include <fmt/format.h>

#include "cli/actions.hpp"
#include "cli/codes.hpp"
#include "cli/conversation.hpp"
#include "cli/identity.hpp"
#include "cli/links.hpp"
#include "cli/output.hpp"
#include "lc2/text.hpp"
#include "ttt/json.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

constexpr const char* kUnknownHere = "you have not played at this address yet";

v1::Record fetch_record(const Common& common) {
  v1::ClientFrame question;
  question.mutable_read_record()->set_me(Identity(common).secret());
  return question.read_record().me().empty() ? v1::Record()
                                             : Conversation(common).ask(question).record();
}

std::string make_handover(const Common& common) {
  v1::ClientFrame question;
  question.mutable_make_code()->set_me(Identity(common).secret());
  if (question.make_code().me().empty())
    throw std::runtime_error(std::string(kUnknownHere) + ", so there is nothing to carry");
  Conversation server(common);
  const std::string code = lc2::printable(server.ask(question).code().code());
  std::string letters = code;
  std::erase(letters, '-');
  const std::string page = lc2::printable(server.page_url());
  return (page.empty() ? "" : fmt::format("link: {}#/me/{}\n", page, letters)) + "code: " + code +
         '\n';
}

bool is_confirmed(std::string_view question) {
  fmt::print(stderr, "{} [y/N] ", question);
  std::string answer;
  std::getline(std::cin, answer);
  if (isatty(STDIN_FILENO) == 0) fmt::print(stderr, "\n");
  return lc2::to_lower(answer).starts_with('y');
}

int use_code(Common common, const MeOptions& options) {
  const std::optional<Link> link = parse_link(options.code, LinkKind::kHandover);
  if (link && common.servers.empty()) common.servers = link->page;
  Identity identity(common);
  if (!identity.secret().empty() && !options.is_sure &&
      !is_confirmed(
          "This replaces who you are at this address, and you lose that list of matches. Go on?")) {
    throw std::runtime_error(
        "nothing was changed, and the code is unused; --yes goes on without asking");
  }
  identity.replace(secret_from_code(common, options.code));
  print_result(describe_me(common));
  note("that is who you are when you connect to " + common.servers_or_default());
  return 0;
}

int forget(const Common& common, const MeOptions& options) {
  Identity identity(common);
  if (is_interactive() && !identity.secret().empty() && !options.is_sure &&
      !is_confirmed("You will lose your list of matches at this address, and any events that you "
                    "run. Go on?")) {
    throw std::runtime_error("nothing was changed");
  }
  identity.forget();
  note("your next match at this address starts afresh");
  return 0;
}

}  // namespace

std::string secret_from_code(const Common& common, const std::string& code) {
  const std::optional<Link> link = parse_link(code, LinkKind::kHandover);
  const std::string& typed = link ? link->code : code;
  if (std::string own = tidy_code(typed, kGroupsInSecret); common.door && !own.empty()) return own;
  v1::ClientFrame question;
  question.mutable_use_code()->set_code(tidy_code(typed, kGroupsInCode));
  if (question.use_code().code().empty())
    throw std::runtime_error(
        "give the code or link that your other device showed, such as 7K2M-Q9XD-40TB-WN5C");
  return Conversation(common).ask(question).secret().me();
}

std::string describe_me(const Common& common) {
  const v1::Record record = fetch_record(common);
  if (record.tag().empty()) return "";
  std::string lines =
      fmt::format("name: {}\ntag: {}\nrecord: {}\n", view::labelled(record.name(), false),
                  lc2::printable(record.tag()), view::describe(record));
  if (!common.door) return lines;
  return lines +
         fmt::format("next time (keep it secret): {} use {}\n", common.door->command,
                     common.door->secret) +
         make_handover(common);
}

int run_me(const Arguments& arguments) {
  const Common& common = arguments.common;
  const MeOptions& options = arguments.me;
  if (!options.code.empty()) return use_code(common, options);
  if (options.forgets) return forget(common, options);
  if (options.wants_link) {
    print_result(make_handover(common));
    note("that works once, for ten minutes; open the link, or run 'ttt me --use CODE'");
  } else if (arguments.list.json) {
    print_result(to_json(fetch_record(common)) + '\n');
  } else if (const std::string lines = describe_me(common); !lines.empty()) {
    print_result(lines);
  } else {
    note(common.door ? "over SSH you are new at each visit, unless you begin with 'use CODE'"
                     : kUnknownHere);
  }
  return 0;
}

}  // namespace ttt::cli
