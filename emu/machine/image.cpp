#include "lc2/image.hpp"

#include <algorithm>
#include <stdexcept>

#include "lc2/machine.hpp"

namespace lc2 {

Image::Image(std::span<const Program> programs) : Image(programs, kSemanticsVersion) {}

Image::Image(std::span<const Program> programs, std::uint32_t semantics)
    : semantics_(semantics), words_(kMemoryWords) {
  if (semantics == 0 || semantics > kSemanticsVersion) {
    throw std::invalid_argument("it needs version " + std::to_string(semantics) +
                                " of the machine");
  }
  for (const Program& program : programs) {
    if (program.origin + program.words.size() > kMemoryWords) {
      throw std::invalid_argument("the program runs past the end of memory");
    }
    std::ranges::copy(program.words, words_.begin() + program.origin);
    extents_.push_back({program.origin, program.words.size()});
    start_ = program.origin;
  }
}

}  // namespace lc2
