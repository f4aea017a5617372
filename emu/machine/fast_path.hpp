#pragma once

#include <string>

#include "lc2/call_stack.hpp"
#include "workspace.hpp"

namespace lc2 {

// Runs at most `instructions`, and may run none. It stops before anything that involves the
// keyboard, MCR, RTI or a probe, and as soon as `display` has `last_byte` bytes.
void run_fast(Processor& processor, Workspace& memory, std::uint64_t instructions,
              std::string& display, std::size_t last_byte, CallStack* calls);

}  // namespace lc2
