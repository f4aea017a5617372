// Pages of the lists of matches and games. The lobby and the store both answer with them.
#pragma once

#include <optional>
#include <span>

#include "messages/messages.hpp"

namespace ttt::server {

// Nothing, if its page token is not one of ours.
std::optional<ListQuery> query_for(const v1::List& request, const ReplyTo& reply_to);

// `matches` are the newest below the query's serial: one more than fit, if there is another page.
v1::ServerFrame page_of_matches(const ListQuery& query, std::span<const Report> matches);

v1::ServerFrame page_of_games(const v1::ListGames& request, const Catalogue& games);

}  // namespace ttt::server
