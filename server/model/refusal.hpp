#pragma once

#include <cstdint>
#include <string>

#include "model/ids.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::server {

struct Refusal {
  v1::ErrorCode code;
  std::string message;  // Empty for the code's usual sentence.
  std::uint32_t key_number = 0;
  MatchId match = MatchId::kNone;
  bool is_passing = false;  // Tells the client to retry, even if this code usually does not.
};

std::string_view usual_sentence(v1::ErrorCode code);

// For something that needs a newer format than the cluster has. `what` names that thing in the
// message, for example "an event".
Refusal needs_upgrade(std::string_view what);

Refusal bad_request(std::string why);
Refusal unknown_request();
Refusal unknown(Id id);  // There is no such match or actor.
// For a request that needs an open channel, and has none.
Refusal misdirected(const v1::ClientFrame& frame);

// A serialised ServerFrame with no channel.
std::string error_frame(const Refusal& refusal, v1::Scope scope);

}  // namespace ttt::server
