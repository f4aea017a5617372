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
  bool is_passing = false;  // Even though its code usually is not.
};

std::string_view usual_sentence(v1::ErrorCode code);

// For a request that has reached a part of the server with no handler for it.
Refusal misdirected(const v1::ClientFrame& frame);

// A serialised ServerFrame with no channel.
std::string error_frame(const Refusal& refusal, v1::Scope scope);

}  // namespace ttt::server
