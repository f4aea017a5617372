#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "lc2/assembler.hpp"
#include "lc2/machine.hpp"
#include "lc2/programs.hpp"

namespace lc2 {

inline constexpr Budget kPlenty{.instructions = 5'000'000};
inline constexpr const char* kHalting = "\n----- Halting the processor ----- \n";

inline Machine boot(const std::string& statements, const std::string& origin = "x3000") {
  const Assembly assembly = assemble(".ORIG " + origin + "\n" + statements + "\n.END");
  if (assembly.has_errors()) throw std::runtime_error(render(assembly.diagnostics));
  return Machine(boot_image(assembly.program));
}

struct Transcript {
  std::string display;
  Stop stop;
};

// Runs until the machine halts, runs away, or wants more keys than there are.
inline Transcript type(Machine& machine, std::string_view keys = "") {
  Transcript transcript;
  while ((transcript.stop = machine.run(kPlenty, transcript.display)) == Stop::kWantsKey &&
         !keys.empty()) {
    machine.press(keys.front());
    keys.remove_prefix(1);
  }
  return transcript;
}

}  // namespace lc2
