#pragma once

#include <map>
#include <string>

#include "lc2/image.hpp"

namespace lc2 {

using LabelsByAddress = std::map<Word, std::string>;

LabelsByAddress labels_by_address(const Symbols& symbols);

// One statement that assembles to `word` at `address`. A target without a label is shown as its
// offset in the page.
std::string disassemble(Word word, Word address, const LabelsByAddress& labels);

// A whole source file that assembles back to the same words. Targets with no symbol get labels.
std::string disassemble(const Program& program);

}  // namespace lc2
