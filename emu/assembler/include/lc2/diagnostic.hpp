#pragma once

#include <span>
#include <string>

namespace lc2 {

struct Diagnostic {
  enum class Severity { kError, kWarning };

  Severity severity = Severity::kError;
  std::string file;
  std::size_t line = 1;
  std::size_t column = 1;  // In characters, from 1.
  std::string message;
  std::string source_line;
};

// Each as `FILE:LINE:COLUMN: error: MESSAGE`, then its source line, then a caret.
std::string render(std::span<const Diagnostic> diagnostics);

}  // namespace lc2
