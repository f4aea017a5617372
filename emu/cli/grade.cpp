#include "grade.hpp"

#include <unistd.h>

#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include "lc2/files.hpp"
#include "lc2/parallel.hpp"
#include "lc2/program_file.hpp"
#include "lc2/programs.hpp"

namespace lc2::cli {
namespace {

grader::Grade grade_file(const std::string& name, const GradeOptions& options) {
  const auto missing =
      options.is_strict ? grader::MissingLabels::kFail : grader::MissingLabels::kSkip;
  const auto unreadable = [](std::string problem, std::string details) {
    return grader::Grade{.failures = {{.check = "assembly",
                                       .problem = std::move(problem),
                                       .actual = std::move(details)}},
                         .skipped = {{"every other check", "there is no program to run"}}};
  };
  try {
    if (options.is_of_players) return grade_player(name, options.seeds);
    if (const BundledGame* game = find_bundled_game(name))
      return grader::grade({game->program}, missing);
    const Assembly solution = load_program(name, bundled_library(), Reach::kOwnFolder);
    grader::Grade grade = grader::grade(solution, missing);
    if (solution.program.words == find_bundled_game("classic")->program.words) {
      grade.remarks.emplace_back("it assembles to the bundled solution, word for word");
    }
    return grade;
  } catch (const SourceError& error) {
    return unreadable("it does not assemble", error.what());
  } catch (const std::runtime_error& error) {
    return unreadable(error.what(), "");
  }
}

// In place on a terminal; in a log, a line for each tenth.
class Progress {
 public:
  explicit Progress(std::size_t total) : total_(total) {}

  void advance() {
    const std::scoped_lock lock(mutex_);
    ++done_;
    if (total_ == 1) return;
    if (isatty(STDERR_FILENO) != 0) {
      fmt::print(stderr, "\r\x1B[K{}", done_ < total_ ? line() : "");
    } else if (total_ >= 10 && done_ * 10 / total_ != (done_ - 1) * 10 / total_) {
      fmt::print(stderr, "{}\n", line());
    }
  }

 private:
  std::string line() const { return fmt::format("graded {} of {}", done_, total_); }

  std::mutex mutex_;
  std::size_t total_;
  std::size_t done_ = 0;
};

}  // namespace

int grade_files(std::span<const std::string> names, const GradeOptions& options) {
  std::vector<GradedFile> files(names.size());
  Progress progress(names.size());
  on_every_core(names.size(), [&](std::size_t at) {
    files[at] = {names[at], grade_file(names[at], options)};
    progress.advance();
  });

  const auto report = options.as_json  ? report_as_json
                      : options.as_csv ? report_as_csv
                                       : report_as_text;
  write_all(STDOUT_FILENO, report(files), "the report");
  const auto has_passed = [](const GradedFile& file) { return file.grade.has_passed(); };
  return std::ranges::all_of(files, has_passed) ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace lc2::cli
