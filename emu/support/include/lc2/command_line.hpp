// What all of our programs do alike with their command line and exit code.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "lc2/help_layout.hpp"
#include "lc2/text.hpp"

namespace lc2 {

inline constexpr int kExitFailed = 1;
inline constexpr int kExitUsage = 2;

inline std::string describe_unknown(const std::string& argument, CLI::App& app) {
  CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  std::vector<std::string> names;
  for (const CLI::App* each : command.get_subcommands({})) names.push_back(each->get_name());
  for (const CLI::Option* each : command.get_options()) names.push_back(each->get_name());
  const std::vector<std::string_view> known(names.begin(), names.end());
  const auto meant = closest_word(argument, known);
  const std::size_t url = argument.find("://");  // The rest may hold a password.
  return "unexpected argument '" +
         (url == std::string::npos ? argument : argument.substr(0, url) + "://...") +
         (meant ? "' (did you mean '" + std::string(*meant) + "'?)" : "'");
}

// CLI11 2.4 and later skip a variable whose value fails a check or is a list, so it is not told of
// them while it parses.
inline void parse_with_environment(CLI::App& app, int argc, char** argv) {
  std::vector<std::pair<CLI::Option*, std::string>> variables;
  for (CLI::Option* option : app.get_options()) {
    variables.emplace_back(option, option->get_envname());
    option->envname("");
  }
  const auto restore = [&] {
    for (const auto& [option, name] : variables) option->envname(name);
  };
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError&) {
    restore();
    throw;
  }
  restore();
  for (const auto& [option, name] : variables) {
    const char* value = std::getenv(name.c_str());
    if (option->count() == 0 && value != nullptr && *value != '\0') {
      option->add_result(value)->run_callback();
    }
  }
}

// Adds --version and parses. Returns the exit code if that is all there is to do.
inline std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv) {
  std::vector<CLI::App*> commands = app.get_subcommands({});
  commands.push_back(&app);
  for (CLI::App* command : commands) {
    command->set_version_flag("--version", app.get_name() + " " TTT_VERSION);
    command->formatter_fn([](const CLI::App* asked, const std::string&, CLI::AppFormatMode) {
      return help_for(*asked);
    });
  }
  try {
    parse_with_environment(app, argc, argv);
    return std::nullopt;
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    // CLI11 would complain of a missing command, when the trouble is an unknown one.
    const auto unknown = app.remaining(true);
    if (!unknown.empty() && unknown.front() == "help") return app.exit(CLI::CallForHelp());
    const std::string cause =
        unknown.empty() ? error.what() : describe_unknown(unknown.front(), app);
    std::fprintf(stderr, "%s: %s; see '%s --help'\n", app.get_name().c_str(),
                 printable(cause).c_str(), app.get_name().c_str());
    return kExitUsage;
  }
}

inline int report_failure(const char* program, const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", program, printable(error.what()).c_str());
  return kExitFailed;
}

// Accepts what `parse` does not throw std::invalid_argument on.
CLI::Validator parsed_by(auto parse) {
  const auto check = [parse](const std::string& text) -> std::string {
    try {
      parse(text);
      return {};
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
  };
  return {check, ""};
}

// For counts. CLI11 alone reads "-1" into an unsigned number as its largest value, and "010" as 8.
inline CLI::Validator whole_number(std::uint64_t min, std::uint64_t max) {
  const auto check = [=](std::string& text) -> std::string {
    std::uint64_t value = 0;
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end || value < min || value > max) {
      return "'" + text + "' is not a whole number from " + std::to_string(min) + " to " +
             std::to_string(max);
    }
    text = std::to_string(value);
    return {};
  };
  return {check, ""};
}

}  // namespace lc2
