// The layout of --help. The manual pages and completions are made from it, and CLI11's own changes
// between its releases.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

namespace lc2 {

inline std::string help_row(const std::string& name, const std::string& description) {
  constexpr std::size_t kColumn = 30;
  const std::string start = "  " + name;
  const bool fits = start.size() < kColumn;
  return start + (fits ? "" : "\n") + std::string(kColumn - (fits ? start.size() : 0), ' ') +
         description + '\n';
}

inline std::string help_row(const CLI::Option& option) {
  std::string name = option.nonpositional() ? option.get_name(false, true) : option.get_name(true);
  if (option.get_expected_max() > 0) {
    name += ' ' + option.get_type_name();
    if (!option.get_default_str().empty()) name += '=' + option.get_default_str();
    if (option.get_expected_max() > 1) name += " ...";
    if (option.get_required()) name += " REQUIRED";
  }
  if (!option.get_envname().empty()) name += " (Env:" + option.get_envname() + ')';
  std::set<std::string> excluded;
  for (const CLI::Option* other : option.get_excludes()) excluded.insert(other->get_name());
  if (!excluded.empty()) name += " Excludes:";
  for (const std::string& other : excluded) name += ' ' + other;
  return help_row(name, option.get_description());
}

inline std::string help_usage(const CLI::App& app) {
  std::string line = "Usage: ";
  if (app.get_parent() != nullptr) line += app.get_parent()->get_name() + ' ';
  line += app.get_name() + " [OPTIONS]";
  for (const CLI::Option* option : app.get_options()) {
    if (option->nonpositional()) continue;
    const std::string name = option->get_name(true) + (option->get_expected_max() > 1 ? "..." : "");
    line += option->get_required() ? ' ' + name : " [" + name + ']';
  }
  if (app.get_subcommands({}).empty()) return line + '\n';
  return line + (app.get_require_subcommand_min() > 0 ? " SUBCOMMAND\n" : " [SUBCOMMAND]\n");
}

inline std::string help_for(const CLI::App& app) {
  std::vector<std::string> headings{"Positionals"};
  std::map<std::string, std::string> rows;
  for (const CLI::Option* option : app.get_options()) {
    std::string heading = option->nonpositional() ? option->get_group() : "Positionals";
    if (heading == "OPTIONS") heading = "Options";
    if (!rows.contains(heading) && option->nonpositional()) headings.push_back(heading);
    rows[heading] += help_row(*option);
  }
  headings.emplace_back("Subcommands");
  for (const CLI::App* command : app.get_subcommands({})) {
    rows["Subcommands"] += help_row(command->get_name(), command->get_description());
  }

  std::string text = app.get_description() + '\n' + help_usage(app);
  for (const std::string& heading : headings) {
    if (rows.contains(heading)) text += '\n' + heading + ":\n" + rows[heading];
  }
  return text + '\n' + app.get_footer() + '\n';
}

}  // namespace lc2
