// What the first pass leaves for the second: every word in place, less the labels it refers to.
#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "lc2/assembler.hpp"
#include "source.hpp"

namespace lc2 {

struct Label {
  std::string_view name;
  Place place;
  Word address;
  bool stands_alone;  // On its line, with no colon: it may be a misspelt instruction.
  bool trails;        // And after a statement: it may be a comment.
};

struct Reference {
  enum class Kind { kWholeAddress, kPageOffset };

  Kind kind;
  std::string_view name;
  Place place;
  std::size_t first_word;
  std::size_t word_count = 1;
};

struct Draft {
  std::deque<SourceFile> files;  // Names and places point into these.
  const Library* library = nullptr;
  Reach reach = Reach::kAnywhere;
  Word origin = 0;
  std::size_t page_started_at = 0;  // By the last .PAGE.
  std::vector<Word> words;
  std::vector<WordSource> sources;
  std::vector<Label> labels;
  std::vector<Reference> references;
};

// Adds the file that an .INCLUDE names to the draft's. Throws FatalError.
const SourceFile& include_file(const struct Token& name, Draft& draft);

// The first pass, over the draft's one file and whatever that includes.
void parse(Draft& draft, Report& report);

}  // namespace lc2
