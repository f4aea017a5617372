// The requests that open a channel: Play, Host, Join, Resume and Watch. These are called openings.
// Their contents decide which match they go to, so the gateway checks and reads them before routing
// them. It passes other requests on unread.
#pragma once

#include <optional>

#include "messages/messages.hpp"

namespace ttt::server {

// Whether the frame asks to watch whichever match is in play, instead of a particular match.
inline bool is_following(const v1::ClientFrame& frame) {
  return frame.has_watch() && frame.watch().match().empty();
}

std::optional<Refusal> objection_to_opening(const v1::ClientFrame& frame, const Limits& limits);

// Call this only if `objection_to_opening` found none.
Opening opening_for(const v1::ClientFrame& frame, const ReplyTo& reply_to, Peer peer);

}  // namespace ttt::server
