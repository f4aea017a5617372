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

// Returns the exit code.
int grade_files(std::span<const std::string> names, bool as_json);

// Each file's failures and remarks, then a table if there are several.
std::string report_as_text(std::span<const GradedFile> files);
std::string report_as_json(std::span<const GradedFile> files);

}  // namespace lc2::cli
