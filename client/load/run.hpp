#pragma once

#include "load/plan.hpp"
#include "load/results.hpp"
#include "ttt/client/dialer.hpp"

namespace ttt::load {

// Where connections go.
struct Routes {
  client::Dialer usual;
  // If a share of them is to be browsers. Then `usual` is for the rest.
  std::optional<client::Dialer> for_browsers;
};

// Carries out the plan, until it is done or SIGINT or SIGTERM cuts it short. It must have a match,
// and a connection, for each thread.
Results run(const Plan& plan, const Routes& routes);

}  // namespace ttt::load
