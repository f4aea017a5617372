// The lines that scripts read. What came from the server is made harmless on the way.
#pragma once

#include <string>
#include <string_view>

#include "ttt/v1/ttt.pb.h"

namespace ttt::cli {

// To stdout at once: byte for byte, unless that is a terminal.
void print_display(std::string_view display);

// A command's result, on stdout.
void print_result(std::string_view text);

// `ttt: TEXT` on stderr.
void note(std::string_view text);

// An assembler's lines, on stderr.
void print_messages(std::string_view text);

// `NAME: VALUE` on stderr.
void report(std::string_view name, std::string_view value);
void report_outcome(const v1::Outcome& outcome);

// How much of a terminal's line it takes.
std::size_t columns_of(std::string_view text);

// As in "45s" or "3h".
std::string age_of(std::int64_t created_unix_ms);

// As in "2026-12-30T19:05:00Z".
std::string time_of(std::int64_t unix_ms);

// As --clock takes it: "60+2", or nothing for no clock.
std::string format_clock(const v1::Clock& clock);

// As in "O (played)".
std::string result_of(const v1::Outcome& outcome);

}  // namespace ttt::cli
