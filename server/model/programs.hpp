// The players that the server itself runs. A record names a bundled player by its level. An
// uploaded player's program is an item beside the record, so that lists never have to read it.
#pragma once

#include <span>
#include <variant>

#include "lc2/players/thought.hpp"
#include "model/item.hpp"
#include "model/record.hpp"
#include "model/refusal.hpp"

namespace ttt::server {

using UploadedPlayers = PerSeat<lc2::players::ProgramPtr>;

// The bundled players that can play a game, from the weakest.
std::vector<std::string_view> levels_for(const Game& game);

// `name` is a level, or "upload/NAME". The player has no token yet.
std::variant<Player, Refusal> program_player(const Game& game, std::string_view name,
                                             const Limits& limits);

// Null if the seat has no program, or this release lacks it.
lc2::players::ProgramPtr program_of(v1::Seat seat, const MatchRecord& record,
                                    const UploadedPlayers& uploaded);

items::PlayerProgram to_stored(const lc2::players::PlayerProgram& player);
lc2::players::ProgramPtr from_stored(const items::PlayerProgram& stored);  // Null if it is damaged.

std::vector<Item> items_for(const UploadedPlayers& uploaded, MatchId match);
// Nothing, if a program that the record needs is missing or damaged.
std::optional<UploadedPlayers> players_from(std::span<const Item> items, const MatchRecord& record);
std::size_t stored_bytes_of(const UploadedPlayers& uploaded);

}  // namespace ttt::server
