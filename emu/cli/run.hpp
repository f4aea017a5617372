#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "lc2/image.hpp"

namespace lc2::cli {

struct RunOptions {
  std::uint64_t max_instructions = std::numeric_limits<std::uint64_t>::max();
  std::optional<std::uint64_t> seed;  // Only its low 16 bits count.
  bool trace = false;
  bool stats = false;
};

// Runs the programs with stdin as the keyboard and stdout as the display. Returns the exit code.
int run(std::span<const Program> programs, const RunOptions& options);

}  // namespace lc2::cli
