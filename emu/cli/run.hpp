#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>

#include "lc2/debugger/source_map.hpp"

namespace lc2::cli {

// An option that turns out to be wrong only once the programs are loaded.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct RunOptions {
  std::uint64_t max_instructions = std::numeric_limits<std::uint64_t>::max();
  std::optional<std::uint64_t> seed;  // Only its low 16 bits count.
  bool trace = false;
  bool stats = false;
  bool dump = false;
  std::vector<std::string> memory;  // Each FROM or FROM:TO.
};

// The trap routines and then the programs, ready to start the first. RANDSEED's word gets the seed,
// or else `usual_seed`, if there is either.
Machine boot(std::span<const Assembly> programs, std::optional<std::uint64_t> seed,
             std::optional<Word> usual_seed);
void describe_all(std::span<const Assembly> programs, debugger::SourceMap& source);

// Runs the programs with stdin as the keyboard and stdout as the display. Returns the exit code.
int run(std::span<const Assembly> programs, const RunOptions& options);

}  // namespace lc2::cli
