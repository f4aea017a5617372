// `lc2 duel` and `lc2 grade --player`.
#pragma once

#include "grade.hpp"
#include "lc2/duel/duel.hpp"

namespace lc2::cli {

// Returns the exit code.
int run_duel(const std::string& game, std::span<const std::string> players,
             const duel::Terms& terms, bool as_json);

// What makes the debugger run one move of a player again. Empty unless the player is a file.
std::vector<std::string> commands_to_repeat(const players::NamedPlayer& player,
                                            const duel::Forfeit& move);

}  // namespace lc2::cli
