#include "lc2/prompt.hpp"

#include <editline/readline.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstring>
#include <iostream>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "lc2/files.hpp"
#include "lc2/text.hpp"

namespace lc2::debugger {
namespace {

constexpr int kLinesRemembered = 1'000;

// The library's callbacks and a signal handler take no argument of ours.
const Shell* completing = nullptr;
volatile std::sig_atomic_t is_interrupted = 0;

char** complete(const char* word, int start, int /*end*/) {
  static std::vector<std::string> matches;
  matches = completing->completions({rl_line_buffer, static_cast<std::size_t>(start)}, word);
  rl_attempted_completion_over = 1;  // No names of files.
  return rl_completion_matches(word, [](const char* /*word*/, int index) {
    return std::cmp_less(index, matches.size()) ? strdup(matches[index].c_str()) : nullptr;
  });
}

bool try_command(Shell& shell, std::string_view line) try {
  is_interrupted = 0;
  shell.execute(line);
  return true;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", printable(error.what()));
  return false;
}

// Nothing at the end of the input, or after Ctrl-C.
std::optional<std::string> read_line() {
  constexpr const char* kPrompt = "(lc2) ";
  if (isatty(STDOUT_FILENO) != 0) {
    const std::unique_ptr<char, decltype(&std::free)> typed(readline(kPrompt), std::free);
    if (!typed) return std::nullopt;
    if (*typed != '\0') add_history(typed.get());
    return typed.get();
  }
  // The line editor would show no prompt. It follows the output down the pipe, to stay in order.
  write_all(STDOUT_FILENO, kPrompt, "the output");
  std::cin.clear();
  std::clearerr(stdin);
  std::string line;
  return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
}

void converse(Shell& shell) {
  completing = &shell;
  rl_attempted_completion_function = complete;
  rl_basic_word_break_characters = " =<>!*";
  stifle_history(kLinesRemembered);
  for (std::string repetition; !shell.has_quit();) {
    is_interrupted = 0;
    const std::optional<std::string> typed = read_line();
    if (!typed) {
      write_all(STDOUT_FILENO, "\n", "the output");
      if (is_interrupted == 0) return;
      continue;
    }
    const std::string line = typed->empty() ? repetition : *typed;
    repetition = try_command(shell, line) ? shell.repetition_of(line) : "";
  }
}

}  // namespace

int run_prompt(Recording& recording, const SourceMap& source, Shell::Subject subject,
               std::span<const std::string> first_commands) {
  Shell shell(recording, source, subject,
              {.say = [](std::string_view text) { write_all(STDOUT_FILENO, text, "the output"); },
               .is_interrupted = [] { return is_interrupted != 0; }});
  const bool is_terminal = isatty(STDIN_FILENO) != 0;
  if (is_terminal) {
    std::setlocale(LC_CTYPE, "");
    struct sigaction action{};  // With no SA_RESTART, so that it also drops a half-typed line.
    action.sa_handler = [](int /*signal*/) { is_interrupted = 1; };
    sigaction(SIGINT, &action, nullptr);
    fmt::print(stderr,
               "These are gdb's commands, and each motion has a reverse. 'help' lists them.\n");
  }
  bool has_failed = false;
  if (first_commands.empty()) shell.show_place();
  for (const std::string& each : first_commands)
    has_failed |= !shell.has_quit() && !try_command(shell, each);
  if (is_terminal) {
    converse(shell);
    return EXIT_SUCCESS;
  }
  for (std::string bytes; !shell.has_quit() && std::getline(std::cin, bytes);) {
    std::istringstream lines(decode_text(bytes));
    for (std::string line; !shell.has_quit() && std::getline(lines, line);)
      has_failed |= !try_command(shell, line);
  }
  return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace lc2::debugger
