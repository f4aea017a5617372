// Grades a solution to the classic assignment: from outside, by playing every position, and from
// inside, by calling each subroutine that has its label. docs/grading.md says what it demands.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lc2/assembler.hpp"

namespace lc2::grader {

struct SourceLine {
  std::string file;
  std::size_t line = 0;
};

// One kind of fault, as the shortest keys that were found to show it.
struct Failure {
  std::string check;  // A subroutine's name, or one such as "board" or "wording".
  std::string problem;
  std::string keys;
  std::string expected;
  std::string actual;
  std::optional<SourceLine> source;   // Only where the fault is surely there.
  std::vector<std::string> commands;  // They take the debugger to where it shows.
};

struct Skipped {
  std::string check;
  std::string reason;
};

struct Grade {
  std::vector<Failure> failures;  // Those with the fewest keys first.
  std::vector<Skipped> skipped;
  std::vector<std::string> remarks;

  bool has_passed() const { return failures.empty(); }
};

enum class MissingLabels : std::uint8_t { kSkip, kFail };

// Ends within seconds, whatever the program does.
Grade grade(const Assembly& solution, MissingLabels missing = MissingLabels::kSkip);

}  // namespace lc2::grader
