// The limits that a load can run into, each with its remedy.
#pragma once

#include "load/results.hpp"
#include "ttt/client/session.hpp"

namespace ttt::load {

// Each adds nothing unless the trouble has a known remedy.
void note_remedy(v1::ErrorCode code, Results& results);
void note_remedy(const client::Hangup& hangup, Results& results);

}  // namespace ttt::load
