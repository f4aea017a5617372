// `ttt list`: live matches, then the latest finished ones. `ttt games`: what can be played.
#include <algorithm>

#include <fmt/format.h>

#include "cli/conversation.hpp"
#include "cli/identity.hpp"
#include "cli/output.hpp"
#include "cli/table.hpp"
#include "lc2/text.hpp"
#include "ttt/json.hpp"
#include "ttt/names.hpp"
#include "view/match_view.hpp"

namespace ttt::cli {
namespace {

constexpr std::uint32_t kUsualLive = 1000;
constexpr std::uint32_t kUsualFinished = 20;

// Fetches page after page, up to a limit.
class Pages final : public Errand {
 public:
  Pages(const Common& common, v1::List request, std::uint32_t limit, v1::MatchList& result)
      : Errand(common), request_(std::move(request)), wanted_(limit), result_(result) {
    ask();
  }

 private:
  void ask() {
    request_.set_page_size(wanted_);
    session().list(request_);
  }

  void on_list(const v1::MatchList& page) override {
    if (!page.lobby_order() && !(request_.search().empty() && request_.game().empty()))
      return fail("this server is too old for --search and --game");
    note_progress();
    result_.mutable_matches()->MergeFrom(page.matches());
    result_.set_next_page_token(page.next_page_token());
    wanted_ -= std::min<std::uint32_t>(wanted_, page.matches_size());
    const std::string& token = page.next_page_token();
    if (wanted_ == 0 || token.empty() || token == request_.page_token()) return finish(0);
    request_.set_page_token(page.next_page_token());
    ask();
  }

  v1::List request_;
  std::uint32_t wanted_;
  v1::MatchList& result_;
};

class GamePages final : public Errand {
 public:
  GamePages(const Common& common, v1::GameList& result) : Errand(common), result_(result) {
    session().list(v1::ListGames());
  }

 private:
  void on_games(const v1::GameList& page) override {
    note_progress();
    result_.mutable_games()->MergeFrom(page.games());
    if (page.games().empty() || page.next_page_token().empty()) return finish(0);
    v1::ListGames request;
    request.set_page_token(page.next_page_token());
    session().list(request);
  }

  v1::GameList& result_;
};

v1::MatchList fetch(const Common& common, const ListOptions& options, bool finished) {
  v1::List request;
  request.set_finished(finished);
  request.set_page_token(options.page_token);
  request.set_search(options.search);
  request.set_game(options.game);
  const std::uint32_t usual = finished && !options.finished ? kUsualFinished : kUsualLive;
  v1::MatchList list = fetch_matches(common, request, options.limit > 0 ? options.limit : usual);
  if (!list.next_page_token().empty() && !options.json) {
    note(fmt::format("there are more {0} matches: ttt list --{0} --page {1}{2}{3}",
                     finished ? "finished" : "live", list.next_page_token(),
                     options.search.empty() ? "" : " --search " + lc2::shell_word(options.search),
                     options.game.empty() ? "" : " --game " + lc2::shell_word(options.game)));
  }
  return list;
}

// "X (quit)" would read as if X had.
std::string describe_result(const v1::Outcome& outcome) {
  const bool has_winner = outcome.result() == v1::RESULT_X || outcome.result() == v1::RESULT_O;
  if (!has_winner || outcome.reason() == v1::REASON_PLAYED) return result_of(outcome);
  return fmt::format(
      "{} won ({} {})", name_of(outcome.result()), outcome.result() == v1::RESULT_X ? 'O' : 'X',
      outcome.reason() == v1::REASON_CLOCK ? "ran out of time" : name_of(outcome.reason()));
}

std::string name_in_table(const std::string& name, bool is_bot, const std::string& tag = "") {
  const std::string label = is_bot || !tag.empty() ? view::labelled(name, is_bot) : name;
  return tag.empty() ? label : label + " #" + tag;
}

std::string result_in_table(const v1::MatchSummary& match) {
  if (match.has_invite()) return "open: ttt join " + match.invite();
  return match.has_outcome() ? describe_result(match.outcome()) : "";
}

Table table_of(const v1::MatchList& list) {
  Table table{{"MATCH", "GAME", "STATE", "X", "O", "WATCHING", "AGE", "RESULT"}};
  for (const v1::MatchSummary& match : list.matches()) {
    table.push_back({match.match(), match.game(), name_of(match.phase()),
                     name_in_table(match.x_name(), match.x_bot()),
                     name_in_table(match.o_name(), match.o_bot()), match.spectators(),
                     age_of(match.created_unix_ms()), result_in_table(match)});
  }
  return table;
}

std::string own_result(const v1::MatchSummary& match) {
  if (!match.has_outcome()) return name_of(match.phase());
  const v1::Result result = match.outcome().result();
  if (result == v1::RESULT_NONE) return "no result";
  if (result == v1::RESULT_DRAW) return "drawn";
  return result == win_for(match.own_seat()) ? "won" : "lost";
}

Table table_of_own(const v1::MatchList& list) {
  Table table{{"MATCH", "GAME", "YOU", "OPPONENT", "AGE", "RESULT"}};
  for (const v1::MatchSummary& match : list.matches()) {
    table.push_back({match.match(), match.game(), std::string(name_of(match.own_seat())),
                     match.own_seat() == v1::SEAT_X
                         ? name_in_table(match.o_name(), match.o_bot(), match.o_tag())
                         : name_in_table(match.x_name(), match.x_bot(), match.x_tag()),
                     age_of(match.created_unix_ms()), own_result(match)});
  }
  return table;
}

Table sheet_of(const v1::MatchList& list) {
  Table table{{"match", "game", "state", "created", "x_name", "x_tag", "o_name", "o_tag", "result",
               "reason", "event", "own_seat"}};
  for (const v1::MatchSummary& match : list.matches()) {
    const bool is_over = match.has_outcome();
    table.push_back({match.match(), match.game(), name_of(match.phase()),
                     time_of(match.created_unix_ms()), match.x_name(), match.x_tag(),
                     match.o_name(), match.o_tag(),
                     std::string(is_over ? name_of(match.outcome().result()) : ""),
                     is_over ? name_of(match.outcome().reason()) : "", match.event(),
                     std::string(match.has_own_seat() ? name_of(match.own_seat()) : "")});
  }
  return table;
}

v1::MatchList fetch_public(const Common& common, const ListOptions& options) {
  v1::MatchList list = fetch(common, options, options.finished);
  if (options.live || options.finished) return list;
  v1::MatchList finished = fetch(common, options, true);
  for (v1::MatchSummary& match : *finished.mutable_matches()) {
    // One that ended between the two requests is in both.
    const auto twin =
        std::ranges::find(*list.mutable_matches(), match.match(), &v1::MatchSummary::match);
    *(twin != list.mutable_matches()->end() ? &*twin : list.add_matches()) = std::move(match);
  }
  return list;
}

bool is_wanted(const v1::MatchSummary& match, const ListOptions& options) {
  const std::string names = lc2::to_lower(match.x_name() + '\n' + match.o_name());
  return !(match.has_outcome() ? options.live : options.finished) &&
         (options.game.empty() || options.game == match.game()) &&
         names.find(lc2::to_lower(options.search)) != std::string::npos;
}

v1::MatchList fetch_own(const Common& common, const ListOptions& options) {
  v1::MatchList list;
  v1::ClientFrame frame;
  v1::ListMine& request = *frame.mutable_list_mine();
  request.set_me(Identity(common).secret());
  if (request.me().empty()) return list;
  Conversation server(common);
  const std::uint32_t limit = options.limit > 0 ? options.limit : kUsualLive;
  list.set_next_page_token(options.page_token);
  do {
    request.set_page_token(list.next_page_token());
    request.set_page_size(limit - list.matches_size());
    const v1::MatchList page = server.ask(frame).match_list();
    for (const v1::MatchSummary& match : page.matches()) {
      if (is_wanted(match, options)) *list.add_matches() = match;
    }
    list.set_next_page_token(page.next_page_token());
  } while (!list.next_page_token().empty() && std::cmp_less(list.matches_size(), limit));
  if (!list.next_page_token().empty() && !options.json)
    note("there are more: add --page " + list.next_page_token());
  return list;
}

std::string why_empty(const ListOptions& options) {
  const bool is_narrowed = !options.search.empty() || !options.game.empty();
  if (options.mine) {
    return is_narrowed || options.live || options.finished ? "no match of yours fits that"
                                                           : "you have no matches at this address";
  }
  return is_narrowed ? "no public match fits that"
                     : "there are no public matches; start one with 'ttt play' or 'ttt host'";
}

}  // namespace

v1::MatchList fetch_matches(const Common& common, const v1::List& request, std::uint32_t limit) {
  v1::MatchList list;
  Pages(common, request, limit, list).run();
  return list;
}

v1::GameList fetch_games(const Common& common) {
  v1::GameList list;
  GamePages(common, list).run();
  return list;
}

int run_list(const Common& common, const ListOptions& options) {
  const v1::MatchList list =
      options.mine ? fetch_own(common, options) : fetch_public(common, options);
  if (options.json) {
    print_result(to_json(list) + '\n');
  } else if (options.csv) {
    print_result(to_csv(sheet_of(list)));
  } else if (list.matches().empty()) {
    note(why_empty(options));
  } else {
    print_result(to_columns(options.mine ? table_of_own(list) : table_of(list)));
  }
  return 0;
}

int run_games(const Common& common, const ListOptions& options) {
  const v1::GameList list = fetch_games(common);
  Table table{{"GAME", "SEATS", "DESCRIPTION"}};
  if (options.csv) table = {{"game", "seats", "description"}};
  for (const v1::GameSummary& game : list.games())
    table.push_back({game.name(), game.seats(), game.description()});
  print_result(options.json  ? to_json(list) + '\n'
               : options.csv ? to_csv(table)
                             : to_columns(table));
  return 0;
}

}  // namespace ttt::cli
