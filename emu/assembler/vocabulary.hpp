// The words that the assembler knows, in any letter case, and advice on those that it does not.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "lc2/isa.hpp"

namespace lc2 {

enum class Directive { kOrig, kEnd, kFill, kPacked, kBlock, kInclude, kPage };

const Mnemonic* find_mnemonic(std::string_view word);
std::optional<Directive> find_directive(std::string_view word);

// The mnemonic or directive that `word` may be a misspelling of.
std::optional<std::string_view> closest_keyword(std::string_view word);

// The same among the mnemonics that can stand alone on a line.
std::optional<std::string_view> closest_bare_mnemonic(std::string_view word);

// The end of a message: "; did you mean 'X'?", or nothing.
std::string suggest(std::optional<std::string_view> word);

}  // namespace lc2
