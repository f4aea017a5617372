// A game is an LC-2 program and a manifest, which tells the server how to read its display.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lc2/image.hpp"
#include "lc2/machine.hpp"
#include "model/limits.hpp"
#include "ttt/board.hpp"

namespace ttt::server {

struct SourceFile {
  std::string name;
  std::string text;

  bool operator==(const SourceFile&) const = default;
};

// Everything that decides how a match of the game goes. This is what the store keeps of a game.
struct GameSource {
  std::string name;
  std::vector<lc2::Program> programs;  // The trap routines, then the game.
  std::string manifest;
  Budgets budgets;
  std::uint32_t semantics = lc2::kSemanticsVersion;
  std::vector<SourceFile> files;  // Only of an upload. The outermost first.
  // The manifest's rules and board, as a serialised v1::Rules. They are stored apart from the rest,
  // because version 0.2 refuses a manifest with a field that it does not know.
  std::string rules;
  std::string as_stored;  // The stored bytes, only if they have fields from a later release.

  bool operator==(const GameSource&) const = default;
};

// A text to look for in the display, in lower case.
template <typename Meaning>
struct Cue {
  std::string text;
  Meaning meaning;
};

struct Game {
  GameSource source;
  std::shared_ptr<const lc2::Image> image;
  std::vector<v1::Seat> seats;  // The first starts with the keyboard.
  std::vector<Cue<v1::Seat>> prompts;
  std::vector<Cue<v1::Result>> results;
  std::optional<lc2::Word> seed_address;
  std::string quit_keys;
  std::string ignored_keys;
  std::string description;
  std::shared_ptr<const Board> board;       // Null if the manifest describes none.
  std::map<lc2::Word, std::string> labels;  // Cut short, so that a page of them fits in a frame.
  std::size_t upload_bytes = 0;  // For an upload, about how much memory it holds besides its image.

  bool can_seat_programs() const { return board && seats.size() == 2; }
  bool is_upload() const { return upload_bytes > 0; }
  // The memory that a match is charged for its game. This is 0 unless the game was uploaded,
  // because the server's own games are in memory anyway.
  std::size_t own_bytes() const {
    return is_upload() ? upload_bytes + image->words().size_bytes() : 0;
  }
};

using GamePtr = std::shared_ptr<const Game>;
using Catalogue = std::map<std::string, GamePtr, std::less<>>;

inline constexpr std::string_view kDefaultGame = "classic";

}  // namespace ttt::server
