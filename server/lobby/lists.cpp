#include "lobby/lists.hpp"

#include <charconv>
#include <limits>

namespace ttt::server {

std::optional<ListQuery> query_for(const v1::List& request, const ReplyTo& reply_to) {
  constexpr std::uint32_t kMostListed = 100;
  ListQuery query{
      reply_to, request.finished(), std::numeric_limits<Serial>::max(),
      request.page_size() == 0 ? kMostListed : std::min(request.page_size(), kMostListed)};
  const std::string_view token = request.page_token();
  if (token.empty()) return query;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), query.before);
  return error == std::errc() && end == token.end() ? std::optional(query) : std::nullopt;
}

v1::ServerFrame page_of_matches(const ListQuery& query, std::span<const Report> matches) {
  v1::ServerFrame frame;
  v1::MatchList& list = *frame.mutable_match_list();
  if (matches.size() > query.size) {
    matches = matches.first(query.size);
    list.set_next_page_token(std::to_string(matches.back().record->serial));
  }
  for (const Report& match : matches) {
    v1::MatchSummary& summary = *list.add_matches();
    describe(*match.record, summary);
    summary.set_spectators(match.spectators);
  }
  return frame;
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
  }
  return frame;
}

}  // namespace ttt::server
