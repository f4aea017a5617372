// A Program is what the assembler makes. An Image is the memory that a machine powers on with:
// programs laid over one another. Any number of machines share one image.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "lc2/isa.hpp"

namespace lc2 {

using Symbols = std::map<std::string, Word, std::less<>>;

struct Program {
  Word origin = 0;
  std::vector<Word> words;
  Symbols symbols;

  bool holds(Word address) const { return address >= origin && address < origin + words.size(); }

  bool operator==(const Program&) const = default;
};

class Image {
 public:
  // Later programs overwrite earlier ones, and the machine starts at the last one's origin.
  // Throws std::invalid_argument if one runs past the end of memory.
  explicit Image(std::span<const Program> programs);
  // For an earlier version of the machine. It also throws if there is no such version.
  Image(std::span<const Program> programs, std::uint32_t semantics);

  std::uint32_t semantics() const { return semantics_; }
  Word start() const { return start_; }
  std::span<const Word> words() const { return words_; }

  // Where the programs lie. Every other word is zero.
  struct Extent {
    Word origin;
    std::size_t size;

    bool operator==(const Extent&) const = default;
  };
  std::span<const Extent> extents() const { return extents_; }

 private:
  std::uint32_t semantics_;
  Word start_ = 0;
  std::vector<Word> words_;
  std::vector<Extent> extents_;
};

}  // namespace lc2
