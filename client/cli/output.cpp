#include "cli/output.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "lc2/files.hpp"
#include "lc2/text.hpp"
#include "ttt/names.hpp"

namespace ttt::cli {

void print_display(std::string_view display) {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  lc2::write_all(STDOUT_FILENO, is_terminal ? lc2::display_for_terminal(display) : display,
                 "the display");
}

void print_result(std::string_view text) {
  lc2::write_all(STDOUT_FILENO, text, "the result");
}

void note(std::string_view text) {
  report("ttt", text);
}

void print_messages(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; (at = text.find_first_of("\t\n")) != std::string_view::npos;
       text.remove_prefix(at + 1))
    shown += lc2::printable(text.substr(0, at)) + text[at];
  fmt::print(stderr, "{}{}\n", shown, lc2::printable(text));
}

void report(std::string_view name, std::string_view value) {
  fmt::print(stderr, "{}: {}\n", name, lc2::printable(value));
}

void report_outcome(const v1::Outcome& outcome) {
  if (!outcome.detail().empty()) note(outcome.detail());
  report("result", result_of(outcome));
}

// fmt knows which characters are wide, and shows that in how it pads.
std::size_t columns_of(std::string_view text) {
  const std::size_t enough = 2 * text.size() + 1;
  return enough - (fmt::formatted_size("{:<{}}", text, enough) - text.size());
}

std::string age_of(std::int64_t created_unix_ms) {
  using namespace std::chrono;
  const auto age = system_clock::now() - system_clock::time_point(milliseconds(created_unix_ms));
  if (age >= 48h) return fmt::format("{}d", age / 24h);
  if (age >= 2h) return fmt::format("{}h", age / 1h);
  return age >= 2min ? fmt::format("{}m", age / 1min)
                     : fmt::format("{}s", std::max<std::int64_t>(age / 1s, 0));
}

std::string time_of(std::int64_t unix_ms) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(unix_ms / 1000));
}

std::string format_clock(const v1::Clock& clock) {
  if (clock.initial_ms() == 0) return "";
  return fmt::format("{}+{}", clock.initial_ms() / 1000.0, clock.increment_ms() / 1000.0);
}

std::string result_of(const v1::Outcome& outcome) {
  return fmt::format("{} ({})", name_of(outcome.result()), name_of(outcome.reason()));
}

}  // namespace ttt::cli
