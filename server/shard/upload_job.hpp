// Assembling an upload takes too long for a shard's thread. Another thread does it, and then sends
// the Host request on to the lobby, along with the assembled game.
#pragma once

#include "messages/context.hpp"

namespace ttt::server {

void carry_out(UploadJob job, const Settings& settings, Outbox& outbox);

}  // namespace ttt::server
