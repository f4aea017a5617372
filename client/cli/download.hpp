// Fetching a match as it stands, for a replay or the debugger.
#pragma once

#include "cli/commands.hpp"
#include "lc2/assembler.hpp"

namespace ttt::cli {

struct MatchCopy {
  v1::Opened opened;
  v1::State state;
  std::string display;
  std::vector<v1::Step> steps;
  v1::Rules rules;
  // The rest only with its program.
  v1::Program program;
  std::uint64_t instructions = 0;
  std::string outermost_file;  // Only an upload has any.
  lc2::Library files;
};

enum class Wanted : std::uint8_t { kSteps, kProgramToo };

// Throws std::runtime_error.
MatchCopy download(const Common& common, const v1::Watch& match, Wanted wanted);

}  // namespace ttt::cli
