#pragma once

#include <string>

#include "lc2/machine.hpp"
#include "workspace.hpp"

namespace lc2 {

Stop interpret(Processor& processor, Workspace& memory, Budget budget, std::string& display,
               const Tracer& tracer, CallStack* calls);

}  // namespace lc2
