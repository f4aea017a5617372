#include "match/match_list.hpp"

#include <charconv>
#include <limits>

namespace ttt::server {

std::optional<Serial> parse_page_token(std::string_view token) {
  Serial serial = std::numeric_limits<Serial>::max();
  if (token.empty()) return serial;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), serial);
  return error == std::errc() && end == token.end() ? std::optional(serial) : std::nullopt;
}

Answer answer_list(const ListQuery& query, std::span<const Report> matches) {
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
  return {query.caller, frame.SerializeAsString()};
}

Answer answer_list(const GamesQuery& query, const Catalogue& games) {
  constexpr int kMostGamesListed = 100;
  v1::ServerFrame frame;
  v1::GameList& list = *frame.mutable_game_list();
  for (auto each = games.upper_bound(query.after); each != games.end(); ++each) {
    if (list.games_size() == kMostGamesListed) {
      list.set_next_page_token(std::prev(each)->first);
      break;
    }
    v1::GameSummary& summary = *list.add_games();
    summary.set_name(each->first);
    summary.set_seats(static_cast<std::uint32_t>(each->second->seats.size()));
    summary.set_description(each->second->description);
  }
  return {query.caller, frame.SerializeAsString()};
}

}  // namespace ttt::server
