#pragma once

#include <string>

#include "lc2/machine.hpp"
#include "workspace.hpp"

namespace lc2 {

// Any may be null.
struct Observers {
  const Tracer* tracer = nullptr;
  CallStack* calls = nullptr;
  const Probe* probe = nullptr;
};

Stop interpret(Processor& processor, Workspace& memory, Budget budget, std::string& display,
               const Observers& observers);

}  // namespace lc2
