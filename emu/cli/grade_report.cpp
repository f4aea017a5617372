// Grades as text. What a solution printed is shown with escapes, never as it is.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grade.hpp"
#include "lc2/text.hpp"

namespace lc2::cli {
namespace {

using grader::Failure;

constexpr std::size_t kMostLinesShown = 16;
constexpr std::size_t kLongestLine = 100;

std::string escaped(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) {
    const bool is_plain = byte >= ' ' && byte <= '~';
    text += is_plain ? std::string(1, byte)
                     : fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
  }
  return text;
}

std::vector<std::string_view> first_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty() && lines.size() < kMostLinesShown) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  if (!text.empty()) lines.emplace_back("...");
  return lines;
}

// In quotes, so that spaces at the end show.
std::vector<std::string> column(std::string heading, std::string_view text) {
  std::vector<std::string> cells{std::move(heading)};
  for (const std::string_view line : first_lines(text)) {
    cells.push_back('"' + escaped(line.substr(0, kLongestLine)) + '"');
  }
  if (text.empty()) cells.emplace_back("(nothing)");
  return cells;
}

std::string side_by_side(const Failure& failure) {
  std::vector<std::string> left = column("expected", failure.expected);
  std::vector<std::string> right = column("actual", failure.actual);
  const std::size_t width = std::ranges::max(left, {}, &std::string::size).size();
  left.resize(std::max(left.size(), right.size()));
  right.resize(left.size());
  std::string text;
  for (std::size_t at = 0; at < left.size(); ++at) {
    std::string row = fmt::format("    {:<{}}   {}", left[at], width, right[at]);
    text += row.erase(row.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string describe(const Failure& failure) {
  std::string text = fmt::format("\n  {}: {}\n", failure.check, printable(failure.problem));
  if (failure.check == "assembly") {
    for (const std::string_view line : first_lines(failure.actual)) {
      text += fmt::format("    {}\n", line);
    }
    return text;
  }
  if (failure.source) {
    text += fmt::format("    at {}:{}\n", printable(failure.source->file), failure.source->line);
  }
  text += fmt::format("    keys: {}\n",
                      failure.keys.empty() ? "none" : '"' + escaped(failure.keys) + '"');
  return failure.expected.empty() && failure.actual.empty() ? text : text + side_by_side(failure);
}

std::string describe(const GradedFile& file) {
  const grader::Grade& grade = file.grade;
  std::string text =
      fmt::format("{}: {}\n", printable(file.name), grade.has_passed() ? "passed" : "FAILED");
  for (const auto& [check, reason] : grade.skipped) {
    text += fmt::format("  skipped {}: {}\n", check, reason);
  }
  for (const std::string& remark : grade.remarks) text += fmt::format("  remark: {}\n", remark);
  for (const Failure& failure : grade.failures) text += describe(failure);
  if (grade.has_passed()) return text;
  const Failure& first = first_to_fix(grade);
  if (grade.failures.size() > 1) {
    text += fmt::format(
        "\n  Fix this first and grade again, since one mistake can fail many checks:\n    {}: {}\n",
        first.check, printable(first.problem));
  }
  if (const std::string command = debug_command(file.name, first); !command.empty()) {
    text += fmt::format("\n  To stop where it shows:\n    {}\n", command);
  }
  return text;
}

std::string table(std::span<const GradedFile> files) {
  std::size_t width = std::string_view("FILE").size();
  for (const GradedFile& file : files) {
    width = std::max(width, count_characters(printable(file.name)));
  }
  std::string text = fmt::format("{:<{}}  RESULT  SKIPPED  FAILED CHECKS\n", "FILE", width);
  std::size_t passed = 0;
  for (const auto& [name, grade] : files) {
    std::vector<std::string> checks = failed_checks(grade);
    if (grade.has_passed()) checks.emplace_back("-");
    text += fmt::format("{:<{}}  {}  {:<7}  {}\n", printable(name), width,
                        grade.has_passed() ? "passed" : "FAILED", grade.skipped.size(),
                        fmt::join(checks, ", "));
    passed += grade.has_passed() ? 1 : 0;
  }
  return text + fmt::format("{} of {} passed\n", passed, files.size());
}

}  // namespace

std::string report_as_text(std::span<const GradedFile> files) {
  if (files.size() == 1) return describe(files.front());
  std::string text;
  for (const GradedFile& file : files) {
    const grader::Grade& grade = file.grade;
    if (!grade.has_passed() || !grade.skipped.empty() || !grade.remarks.empty()) {
      text += describe(file) + '\n';
    }
  }
  return text + table(files);
}

std::vector<std::string> failed_checks(const grader::Grade& grade) {
  std::vector<std::string> checks;
  for (const Failure& failure : grade.failures) {
    if (std::ranges::count(checks, failure.check) == 0) checks.push_back(failure.check);
  }
  return checks;
}

std::string debug_command(const std::string& file, const Failure& failure) {
  if (failure.commands.empty()) return "";
  std::string command =
      "lc2 debug " + shell_word(printable(file.starts_with('-') ? "./" + file : file));
  for (const std::string& each : failure.commands) command += " -x " + shell_word(each);
  return command;
}

const Failure& first_to_fix(const grader::Grade& grade) {
  // One that cites a line shows a cause, and not only an effect. Among equals the first has the
  // fewest keys, and a game goes wrong from its first wrong move on.
  return *std::ranges::min_element(grade.failures, {}, [](const Failure& each) {
    return std::pair(each.commands.empty(), !each.source);
  });
}

}  // namespace lc2::cli
