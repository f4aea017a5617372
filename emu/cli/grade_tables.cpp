// Grades for other programs: JSON, and CSV for a spreadsheet.
#include <nlohmann/json.hpp>

#include <fmt/ranges.h>

#include "grade.hpp"
#include "lc2/text.hpp"

namespace lc2::cli {
namespace {

using grader::Failure;

// Keys and display are bytes, so each becomes the character of that number.
std::string from_latin1(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
    text += static_cast<char>(byte < 0x80 ? byte : 0x80 | (byte & 0x3F));
  }
  return text;
}

nlohmann::ordered_json to_json(const std::string& file, const Failure& failure) {
  nlohmann::ordered_json source;
  if (failure.source) source = {{"file", failure.source->file}, {"line", failure.source->line}};
  return {{"check", failure.check},
          {"problem", failure.problem},
          {"keys", from_latin1(failure.keys)},
          {"expected", failure.expected},
          {"actual", failure.check == "assembly" ? failure.actual : from_latin1(failure.actual)},
          {"source", source},
          {"debug", debug_command(file, failure)}};
}

}  // namespace

std::string report_as_json(std::span<const GradedFile> files) {
  using Json = nlohmann::ordered_json;
  Json entries = Json::array();
  for (const auto& [name, grade] : files) {
    Json entry{{"file", name},
               {"passed", grade.has_passed()},
               {"failures", Json::array()},
               {"skipped", Json::array()},
               {"remarks", grade.remarks}};
    for (const Failure& failure : grade.failures)
      entry["failures"].push_back(to_json(name, failure));
    for (const auto& [check, reason] : grade.skipped) {
      entry["skipped"].push_back({{"check", check}, {"reason", reason}});
    }
    entries.push_back(std::move(entry));
  }
  return Json{{"files", entries}}.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string report_as_csv(std::span<const GradedFile> files) {
  // Without the byte order mark, Excel would not read it as UTF-8.
  std::string text =
      "\xEF\xBB\xBF"
      "file,result,failed checks,skipped,remarks,first problem,debug\r\n";
  for (const GradedFile& file : files) {
    const grader::Grade& grade = file.grade;
    std::vector<std::string> skipped(grade.skipped.size());
    std::ranges::transform(grade.skipped, skipped.begin(), &grader::Skipped::check);
    std::string problem;
    std::string command;
    if (!grade.has_passed()) {
      const Failure& first = first_to_fix(grade);
      problem = first.check + ": " + first.problem;
      if (first.check == "assembly" && !first.actual.empty())
        problem += ": " + first.actual.substr(0, first.actual.find('\n'));
      command = debug_command(file.name, first);
    }
    std::array<std::string, 7> cells{file.name,
                                     grade.has_passed() ? "passed" : "FAILED",
                                     fmt::to_string(fmt::join(failed_checks(grade), ", ")),
                                     fmt::to_string(fmt::join(skipped, ", ")),
                                     fmt::to_string(fmt::join(grade.remarks, ". ")),
                                     problem,
                                     command};
    std::ranges::transform(cells, cells.begin(), csv_cell);
    text += fmt::format("{}\r\n", fmt::join(cells, ","));
  }
  return text;
}

}  // namespace lc2::cli
