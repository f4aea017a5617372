// The debugger on stdin and stdout, for both `lc2 debug` and `ttt debug`.
#pragma once

#include "lc2/debugger/shell.hpp"

namespace lc2::debugger {

// Carries out `first_commands`, and then those on stdin. Returns the exit code, which is 1 if stdin
// is not a terminal and a command failed.
int run_prompt(Recording& recording, const SourceMap& source, Shell::Subject subject,
               std::span<const std::string> first_commands);

}  // namespace lc2::debugger
