#pragma once

#include "load/plan.hpp"
#include "load/results.hpp"
#include "ttt/client/dialer.hpp"

namespace ttt::load {

// Carries out the plan, until it is done or SIGINT or SIGTERM cuts it short. It must have a match,
// and a connection, for each thread.
Results run(const Plan& plan, const client::Dialer& dialer);

}  // namespace ttt::load
