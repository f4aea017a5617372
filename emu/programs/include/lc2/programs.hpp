// The LC-2 programs that are built in: the trap routines, the games and their players.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lc2/machine.hpp"

namespace lc2 {

struct BundledGame {
  std::string_view name;
  Program program;
  std::string_view manifest;  // How a server hosts it, in Protobuf text format.
};

struct BundledPlayer {
  std::string_view name;  // As in "easy", or "vanish_hard".
  Program program;
};

std::span<const Program> system_programs();
std::span<const BundledGame> bundled_games();
std::span<const BundledPlayer> bundled_players();

// Routines for anyone to include, by names such as "lib/randombounds.asm".
const std::map<std::string, std::string>& bundled_library();

// The sources of the trap routines and the games, by names such as "system/getc.asm".
const std::map<std::string, std::string>& bundled_sources();

// The source that a solution to the classic assignment starts from.
std::string_view starter_source();
std::string_view starter_player_source();

// Null if there is none of that name.
const BundledGame* find_bundled_game(std::string_view name);

// The trap routines, then `program`: what an Image is made from.
std::vector<Program> with_system(const Program& program);

std::shared_ptr<const Image> boot_image(const Program& program);

// It halted in the routine that every unassigned trap vector leads to.
bool has_trapped_illegally(const Machine& machine,
                           std::span<const Program> loaded = system_programs());

}  // namespace lc2
