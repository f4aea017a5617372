// Assembling an upload takes too long for a game thread, so another does it, and sends the request
// on from there.
#pragma once

#include "messages/context.hpp"

namespace ttt::server {

void carry_out(Commission commission, const Settings& settings, Outbox& outbox);

}  // namespace ttt::server
