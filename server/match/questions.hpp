// The requests that a match answers at once, and that change nothing. Players and spectators alike
// may ask them.
#pragma once

#include <optional>

#include "match/audience.hpp"

namespace ttt::server {

// Returns nothing if the frame is not such a request.
std::optional<v1::ServerFrame> answer_question(const v1::ClientFrame& frame,
                                               const MatchState& match, const Audience& audience);

}  // namespace ttt::server
