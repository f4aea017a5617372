// `lc2 grade`: many files at once, and what is said of them.
#pragma once

#include <span>
#include <string>

#include "lc2/grader.hpp"

namespace lc2::cli {

struct GradedFile {
  std::string name;
  grader::Grade grade;
};

struct GradeOptions {
  bool is_strict = false;
  bool is_of_players = false;
  std::uint32_t seeds = 10;  // For a player that uses RANDSEED.
  bool as_json = false;
  bool as_csv = false;
};

// Returns the exit code.
int grade_files(std::span<const std::string> names, const GradeOptions& options);

// Throws SourceError or std::runtime_error if it cannot be loaded.
grader::Grade grade_player(const std::string& name, std::uint32_t seeds);

// Each file's failures and remarks, then a table if there are several.
std::string report_as_text(std::span<const GradedFile> files);
std::string report_as_json(std::span<const GradedFile> files);
std::string report_as_csv(std::span<const GradedFile> files);

std::vector<std::string> failed_checks(const grader::Grade& grade);
// To paste into a shell. Empty if there is nowhere to go.
std::string debug_command(const std::string& file, const grader::Failure& failure);
// The one that the others are likeliest to follow from. The grade must have a failure.
const grader::Failure& first_to_fix(const grader::Grade& grade);

}  // namespace lc2::cli
