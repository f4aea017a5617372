// The requests that open a channel: Play, Host, Join, Resume and Watch. Finding their match needs
// what is in them. So unlike other requests, they are checked and read before they are routed.
#pragma once

#include <optional>

#include "messages/messages.hpp"

namespace ttt::server {

// Whether it asks to watch any match that is in play.
inline bool is_following(const v1::ClientFrame& frame) {
  return frame.has_watch() && frame.watch().match().empty();
}

std::optional<Refusal> objection_to_opening(const v1::ClientFrame& frame, const Limits& limits);

// Call this only if `objection_to_opening` found none.
Opening opening_for(const v1::ClientFrame& frame, const ReplyTo& reply_to, Peer peer);

}  // namespace ttt::server
