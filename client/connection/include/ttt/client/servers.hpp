// --server, as our programs take it. It is not installed, so that other projects need no Boost.URL.
#pragma once

#include <string_view>

#include "ttt/client/dialer.hpp"

namespace ttt::client {

// A list of HOST[:PORT] or of pages' URLs, with commas. TLS is on if those are https or wss ones.
// Throws std::invalid_argument.
Dialer dialer_for(std::string_view servers);

}  // namespace ttt::client
