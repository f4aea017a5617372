// Whether this machine has the descriptors, ports and memory for a plan.
#pragma once

#include "load/run.hpp"

namespace ttt::load {

// Throws std::runtime_error.
void check_room_for(const Plan& plan);

// Lowers the plan's connections if need be, unless the user chose them. If it does, it says so.
std::optional<std::string> share_sockets_to_fit(Plan& plan, const Routes& routes);

}  // namespace ttt::load
