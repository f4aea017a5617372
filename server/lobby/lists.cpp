#include "lobby/lists.hpp"

#include <charconv>

#include <fmt/format.h>

#include "model/assert.hpp"
#include "model/rulings.hpp"

namespace ttt::server {
namespace {

constexpr std::uint32_t kLargestPage = 100;
constexpr std::size_t kLongestSearch = 200;

bool parse_number(std::string_view digits, std::int64_t& number) {
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc() && end == digits.end();
}

// SERIAL, or in the lobby's order RANK.SERIAL.
bool parse_token(std::string_view token, ListQuery& query) {
  const std::size_t dot = query.is_for_lobby ? token.find('.') : std::string_view::npos;
  if (dot == std::string_view::npos) return parse_number(token, query.before.serial);
  return parse_number(token.substr(0, dot), query.before.rank) &&
         parse_number(token.substr(dot + 1), query.before.serial);
}

}  // namespace

LiveRank rank_of(const MatchRecord& live) {
  if (live.has_opponents()) return kOfTwo;
  return live.waits_for_anyone() ? kWaitingToBePaired : kAlone;
}

bool is_in_lists(const Report& report) {
  return report.record->is_listed && !report.record->was_cancelled() &&
         !(report.is_abandoned && report.record->waits_for_anyone());
}

std::variant<ListQuery, Refusal> query_for(const v1::List& request, const ReplyTo& reply_to) {
  if (std::max(request.search().size(), request.game().size()) > kLongestSearch) {
    return bad_request(fmt::format("a search may have at most {} bytes", kLongestSearch));
  }
  if (request.waiting() && request.finished())
    return bad_request("nobody waits in a finished match");
  ListQuery query{
      .reply_to = reply_to,
      .finished = request.finished(),
      .is_for_lobby = request.lobby_order() || request.waiting() || !request.search().empty() ||
                      !request.game().empty(),
      .only_waiting = request.waiting(),
      .size = request.page_size() == 0 ? kLargestPage : std::min(request.page_size(), kLargestPage),
      .search = {request.search(), request.game()}};
  if (!request.page_token().empty() && !parse_token(request.page_token(), query)) {
    return bad_request("that page token did not come from a list");
  }
  if (query.only_waiting) query.before = std::min(query.before, {kWaitingToBePaired});
  return query;
}

void PageMaker::offer(ListPlace place, const Report& match) {
  pass_over(place);
  if (!belongs(match)) return spend(price::kMatchChecked);
  if (room() == 1) {
    next_page_ = last_kept_;
  } else {
    matches_.push_back(match);
    last_kept_ = place;
  }
}

void PageMaker::pass_over(ListPlace place) {
  TTT_ASSERT(room() > 0, "a full page is offered no more");
  cursor_ = place;
}

bool PageMaker::belongs(const Report& match) const {
  return match.record && match.record->outcome.has_value() == query_.finished &&
         is_in_lists(match) && !(query_.is_for_lobby && match.is_abandoned) &&
         (!query_.only_waiting || match.record->waits_for_anyone()) &&
         !(query_.shared && is_hidden(*query_.shared, match.record->id, match.record->event())) &&
         query_.search.accepts(*match.record);
}

void PageMaker::cut_short() {
  if (!next_page_) next_page_ = cursor_;
}

void PageMaker::charge(Outbox& outbox) {
  if (unpaid_ > Cost()) outbox.charge(query_.reply_to, std::exchange(unpaid_, {}));
}

void PageMaker::answer(Outbox& outbox) {
  v1::ServerFrame frame;
  v1::MatchList& list = *frame.mutable_match_list();
  if (query_.is_for_lobby) list.set_lobby_order(true);
  if (next_page_) {
    list.set_next_page_token(query_.is_for_lobby
                                 ? fmt::format("{}.{}", next_page_->rank, next_page_->serial)
                                 : std::to_string(next_page_->serial));
  }
  for (const Report& match : matches_) {
    v1::MatchSummary& summary = *list.add_matches();
    describe(*match.record, summary);
    summary.set_spectators(match.spectators);
    if (!query_.is_for_lobby) continue;
    summary.set_players(match.record->has_opponents() ? 2 : 1);
    summary.set_can_be_joined(match.record->waits_to_be_paired() && !match.record->pairs_bots);
  }
  charge(outbox);
  outbox.answer(query_.reply_to, frame);
}

v1::ServerFrame page_of_games(const v1::ListGames& request, const Catalogue& games) {
  constexpr int kMostGamesListed = 100;
  v1::ServerFrame frame;
  v1::GameList& list = *frame.mutable_game_list();
  for (auto each = games.upper_bound(request.page_token()); each != games.end(); ++each) {
    if (list.games_size() == kMostGamesListed) {
      list.set_next_page_token(std::prev(each)->first);
      break;
    }
    v1::GameSummary& summary = *list.add_games();
    summary.set_name(each->first);
    summary.set_seats(static_cast<std::uint32_t>(each->second->seats.size()));
    summary.set_description(each->second->description);
    for (const std::string_view level : levels_for(*each->second))
      summary.add_players(std::string(level));
  }
  return frame;
}

}  // namespace ttt::server
