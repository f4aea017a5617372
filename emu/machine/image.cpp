#include "lc2/image.hpp"

#include <algorithm>
#include <stdexcept>

namespace lc2 {

Image::Image(std::span<const Program> programs) : words_(kMemoryWords) {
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
