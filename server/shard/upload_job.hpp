// Assembling an upload takes too long for a shard's thread. Another thread does it, and then sends
// the request on its way, along with the assembled game or player.
#pragma once

#include "messages/context.hpp"

namespace ttt::server {

void carry_out(UploadJob job, const Settings& settings, Outbox& outbox);
// For when too many are waiting.
void turn_away(const UploadJob& job, Outbox& outbox);

}  // namespace ttt::server
