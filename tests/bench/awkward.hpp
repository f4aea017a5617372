// LC-2 programs that are as dear to emulate as we could make them, each in a different way.
#pragma once

#include <span>
#include <string>

#include "support/socket.hpp"

namespace ttt::bench {

struct Awkward {
  const char* name;
  const char* statements;  // After its first key, it runs until a limit ends its match.
};

std::span<const Awkward> awkward_programs();

// Uploads it, presses a key, and waits for the match to end. Returns false if that was refused.
bool play_to_its_limit(test::Socket& client, const Awkward& program);

}  // namespace ttt::bench
