// Recognising two common causes of errors: LC-3 habits, and a comment that lacks its semicolons.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "lc2/isa.hpp"
#include "lexer.hpp"

namespace lc2 {

// The end of a message about a wrong operand: what the LC-3 would have meant by it, or nothing.
// `found` is null if the line ended instead.
std::string lc3_hint(const Mnemonic& mnemonic, Operand operand, const Token* found);

// A warning, if this is the address of one of the LC-3's device registers.
std::optional<std::string> lc3_device_warning(std::int64_t value);
std::optional<std::string> bare_binary_warning(const Token& number);

// The line that `place` is on, which failed to assemble, is more like a sentence than a statement.
// Just after one that was, little is needed to show it.
bool reads_as_prose(Place place, bool follows_prose);

}  // namespace lc2
