// Reads its input as the debugger's commands, on classic.
#include <sstream>

#include "fuzz/fuzzer.hpp"
#include "lc2/debugger/shell.hpp"
#include "lc2/programs.hpp"

void fuzz(std::string_view input) {
  using namespace lc2::debugger;
  static const lc2::Program& classic = lc2::find_bundled_game("classic")->program;
  static const auto image = lc2::boot_image(classic);
  static SourceMap source;
  if (source.symbols().empty()) source.add({classic});

  Recording recording(lc2::Machine(image), 5'000, 300);
  int looks = 0;
  const auto say = [](std::string_view text) {
    require(text.find('\x1B') == std::string_view::npos, "it says only text");
  };
  Shell shell(recording, source, Shell::Subject::kProgram, {say, [&] { return ++looks > 200; }});
  std::istringstream lines{std::string(input)};
  for (std::string line; std::getline(lines, line);) {
    try {
      shell.execute(line);
    } catch (const std::invalid_argument& error) {
      require(*error.what() != '\0', "a refusal says why");
    } catch (const std::runtime_error&) {
      return;  // It has reached a limit.
    }
  }
}
