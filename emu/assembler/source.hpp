// Source files, places in them, and the diagnostics that point at those places.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "lc2/diagnostic.hpp"

namespace lc2 {

struct Place {
  const struct SourceFile* file = nullptr;
  std::size_t line = 1;
  std::size_t offset = 0;  // Into the file's text.
};

struct SourceFile {
  std::filesystem::path path;
  std::string text;
  Place included_at;  // With no file, for the outermost.
  std::size_t index = 0;
};

class Report {
 public:
  static constexpr std::size_t kMaxDiagnostics = 1000;

  void error(Place place, std::string message);
  void warn(Place place, std::string message);

  // Past the limit, further diagnostics are dropped.
  bool is_full() const { return entries_.size() >= kMaxDiagnostics; }
  bool has_errors() const { return has_errors_; }

  std::vector<Diagnostic> in_source_order() const;

 private:
  struct Entry {
    Diagnostic::Severity severity;
    Place place;
    std::string message;
  };

  std::vector<Entry> entries_;
  bool has_errors_ = false;
};

}  // namespace lc2
