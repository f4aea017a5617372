#include "lc2/config_file.hpp"

#include <algorithm>
#include <vector>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>
#include <toml++/toml.h>

#include "lc2/files.hpp"
#include "lc2/text.hpp"

namespace lc2 {
namespace {

std::string to_argument(const toml::node& value) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* number = value.as_integer()) return fmt::to_string(number->get());
  if (const auto* number = value.as_floating_point()) return fmt::to_string(number->get());
  if (const auto* flag = value.as_boolean()) return fmt::to_string(flag->get());
  throw std::invalid_argument("a value must be text, a number, true or false");
}

std::vector<std::string> to_arguments(const toml::node& value) {
  if (!value.is_array()) return {to_argument(value)};
  std::vector<std::string> arguments;
  for (const toml::node& element : *value.as_array()) arguments.push_back(to_argument(element));
  if (arguments.empty()) arguments.emplace_back("none");
  return arguments;
}

CLI::Option& option_for(std::string_view key, CLI::App& app) {
  std::string name = to_lower(key);
  std::ranges::replace(name, '_', '-');
  std::vector<std::string_view> names;
  for (CLI::Option* option : app.get_options()) {
    const std::string& known = option->get_lnames().front();
    if (!option->get_configurable() || known == "config") continue;
    if (known == name) return *option;
    names.emplace_back(known);
  }
  const auto meant = closest_word(name, names);
  throw std::invalid_argument(fmt::format("unknown key '{}'; {}", key,
                                          meant ? fmt::format("did you mean '{}'?", *meant)
                                                : "'" + app.get_name() + " --help' lists them"));
}

}  // namespace

// CLI11's own reader of TOML is not used, since it accepts much that is not TOML and gives no line
// numbers.
void apply_config_file(const std::string& path, CLI::App& app) {
  const auto failure = [&](const toml::source_region& where, std::string_view what) {
    return std::runtime_error(fmt::format("{}:{}: {}", path, where.begin.line, what));
  };
  toml::table table;
  try {
    table = toml::parse(tidy_settings(read_text(path)));
  } catch (const toml::parse_error& error) {
    throw failure(error.source(), fmt::format("{}; text and times need quotes, as in \"30s\"",
                                              error.description()));
  }
  for (const auto& [key, value] : table) {
    try {
      CLI::Option& option = option_for(key.str(), app);
      if (option.count() == 0) option.add_result(to_arguments(value))->run_callback();
    } catch (const std::exception& error) {
      throw failure(key.source(), error.what());
    }
  }
}

}  // namespace lc2
