// `ttt list`: live matches, then the latest finished ones. `ttt games`: what can be played.
#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/visit.hpp"
#include "lc2/files.hpp"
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

using Row = std::vector<std::string>;

std::string or_dash(const std::string& text) {
  return text.empty() ? "-" : lc2::printable(text);
}

std::string to_table(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      widths[at] = std::max(widths[at], columns_of(row[at]));
    }
  }
  std::string table;
  for (const Row& row : rows) {
    for (std::size_t at = 0; at + 1 < row.size(); ++at) {
      table += fmt::format("{:<{}}  ", row[at], widths[at]);
    }
    table += row.back() + '\n';
  }
  return table;
}

// "X (quit)" would read as if X had.
std::string describe_result(const v1::Outcome& outcome) {
  const bool has_winner = outcome.result() == v1::RESULT_X || outcome.result() == v1::RESULT_O;
  if (!has_winner || outcome.reason() == v1::REASON_PLAYED) return result_of(outcome);
  return fmt::format(
      "{} won ({} {})", name_of(outcome.result()), outcome.result() == v1::RESULT_X ? 'O' : 'X',
      outcome.reason() == v1::REASON_CLOCK ? "ran out of time" : name_of(outcome.reason()));
}

std::string name_in_table(const std::string& name, bool is_bot) {
  return is_bot ? view::labelled(name, is_bot) : or_dash(name);
}

std::string result_in_table(const v1::MatchSummary& match) {
  if (match.has_invite()) return "open: ttt join " + lc2::printable(match.invite());
  return match.has_outcome() ? describe_result(match.outcome()) : "-";
}

std::string to_table(const v1::MatchList& list) {
  std::vector<Row> rows{{"MATCH", "GAME", "STATE", "X", "O", "WATCHING", "AGE", "RESULT"}};
  for (const v1::MatchSummary& match : list.matches()) {
    rows.push_back({or_dash(match.match()), or_dash(match.game()), name_of(match.phase()),
                    name_in_table(match.x_name(), match.x_bot()),
                    name_in_table(match.o_name(), match.o_bot()),
                    std::to_string(match.spectators()), age_of(match.created_unix_ms()),
                    result_in_table(match)});
  }
  return to_table(rows);
}

std::string to_table(const v1::GameList& list) {
  std::vector<Row> rows{{"GAME", "SEATS", "DESCRIPTION"}};
  for (const v1::GameSummary& game : list.games()) {
    rows.push_back(
        {or_dash(game.name()), std::to_string(game.seats()), or_dash(game.description())});
  }
  return to_table(rows);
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
  v1::MatchList list = fetch(common, options, options.finished);
  if (!options.live && !options.finished) {
    v1::MatchList finished = fetch(common, options, true);
    for (v1::MatchSummary& match : *finished.mutable_matches()) {
      // One that ended between the two requests is in both.
      const auto twin =
          std::ranges::find(*list.mutable_matches(), match.match(), &v1::MatchSummary::match);
      *(twin != list.mutable_matches()->end() ? &*twin : list.add_matches()) = std::move(match);
    }
  }
  if (list.matches().empty() && !options.json) {
    note(options.search.empty() && options.game.empty()
             ? "there are no public matches; start one with 'ttt play' or 'ttt host'"
             : "no public match fits that");
  } else {
    lc2::write_all(STDOUT_FILENO, options.json ? to_json(list) + '\n' : to_table(list), "the list");
  }
  return 0;
}

int run_games(const Common& common, bool as_json) {
  const v1::GameList list = fetch_games(common);
  lc2::write_all(STDOUT_FILENO, as_json ? to_json(list) + '\n' : to_table(list), "the list");
  return 0;
}

}  // namespace ttt::cli
