// A game is an LC-2 program and a manifest, which tells the server how to read its display.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "lc2/image.hpp"
#include "lc2/machine.hpp"
#include "match/limits.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::server {

// All that decides how a match of it goes, and so what is stored with one.
struct GameSource {
  std::string name;
  std::vector<lc2::Program> programs;  // The trap routines, then the game.
  std::string manifest;
  Budgets budgets;
  std::uint32_t semantics = lc2::kSemanticsVersion;

  bool operator==(const GameSource&) const = default;
};

// A text to look for in the display, in lower case.
template <typename Meaning>
struct Cue {
  std::string text;
  Meaning meaning;
};

// what() has no file name, and starts with `LINE:COLUMN: ` if it has a place.
struct ManifestError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Game {
  // Throws ManifestError.
  explicit Game(GameSource from);

  GameSource source;
  std::shared_ptr<const lc2::Image> image;
  std::vector<v1::Seat> seats;  // The first starts with the keyboard.
  std::vector<Cue<v1::Seat>> prompts;
  std::vector<Cue<v1::Result>> results;
  std::optional<lc2::Word> seed_address;
  std::string quit_keys;
  std::string ignored_keys;
  std::string description;
};

using GamePtr = std::shared_ptr<const Game>;
using Catalogue = std::map<std::string, GamePtr, std::less<>>;

inline constexpr std::string_view kDefaultGame = "classic";

// Adds the trap routines. With no manifest of its own, a program gets classic's.
GamePtr make_game(std::string name, const lc2::Program& program, const Budgets& budgets,
                  std::optional<std::string_view> manifest = std::nullopt);

Catalogue bundled_catalogue(const Budgets& budgets);

}  // namespace ttt::server
