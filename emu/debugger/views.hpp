// What the debugger prints of a moment. Source and display are made safe for a terminal.
#pragma once

#include "lc2/debugger/history.hpp"
#include "lc2/debugger/source_map.hpp"

namespace lc2::debugger {

// As in "x3004, mine.asm:12".
std::string describe_address(Word address, const SourceMap& source);
// Where the machine is, and the line that it will run next.
std::string describe_place(const Moment& moment, const SourceMap& source);
std::string describe_calls(const Moment& moment, const SourceMap& source);
std::string describe_illegal_halt(const Moment& moment, const SourceMap& source);

// Ten lines round an address, or that many pages of ten later. Where there is no source, it
// disassembles.
std::string list_round(Word address, std::size_t page, const Moment& moment,
                       const SourceMap& source);

std::string as_text(std::string_view display);
std::string last_lines(const Moment& moment);

}  // namespace lc2::debugger
