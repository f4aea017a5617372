#pragma once

#include <string>

namespace CLI {
class App;
}

namespace lc2 {

// Gives each of the app's options that is still unset its value from a TOML file. Throws
// std::runtime_error, naming the line, for bad syntax, an unknown key or a wrong value.
void apply_config_file(const std::string& path, CLI::App& app);

}  // namespace lc2
