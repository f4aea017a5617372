// Pages of the lists of matches and games. The lobby and the store both answer with them.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "match/messages.hpp"

namespace ttt::server {

inline constexpr std::uint32_t kMostMatchesListed = 100;

// The serial that a page starts below; nothing if the token is not one of ours.
std::optional<Serial> parse_page_token(std::string_view token);

// `matches` are the newest below the query's serial: one more than fit, if there is another page.
Answer answer_list(const ListQuery& query, std::span<const Report> matches);

Answer answer_list(const GamesQuery& query, const Catalogue& games);

}  // namespace ttt::server
