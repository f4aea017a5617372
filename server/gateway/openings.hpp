// The requests that open a channel: Play, Host, Join, Resume and Watch. Finding their match is the
// work, so unlike other requests they are checked and read before they are routed.
#pragma once

#include <optional>

#include "messages/messages.hpp"

namespace ttt::server {

// It asks to watch whichever match is in play, and so may wait for ever.
inline bool is_following(const v1::ClientFrame& frame) {
  return frame.has_watch() && frame.watch().match().empty();
}

std::optional<Refusal> objection_to_opening(const v1::ClientFrame& frame, const Limits& limits);

// Only for one to which there is no objection.
Opening opening_for(const v1::ClientFrame& frame, const ReplyTo& reply_to, Peer peer);

}  // namespace ttt::server
