// A player is a program that takes a seat. At each turn it reads a position, which is one line,
// and answers with the number of a cell. docs/players.md describes both.
//
// An LC-2 player is run afresh for each move, and is limited by instructions and not by the clock.
// So it gives the same answer on every computer, however its run is sliced.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "lc2/machine.hpp"

namespace lc2::players {

inline constexpr std::uint64_t kMostInstructions = 5'000'000;
inline constexpr std::size_t kLongestAnswer = 16;
inline constexpr std::string_view kSeedLabel = "RANDSEED";

struct Answer {
  std::optional<std::size_t> cell;  // Counted from 0.
  // With no cell, why the player has lost, as in "answered 12, which cannot be played". Others may
  // see this, so it never quotes text that the player printed.
  std::string fault;
};

// `printed` is the player's line, without its end.
Answer judge_answer(std::string_view printed, std::string_view position);

struct PlayerProgram {
  // Of the labels, it keeps only RANDSEED. Throws std::invalid_argument if the program does not
  // fit in memory.
  explicit PlayerProgram(const Program& assembled);

  Program program;
  std::shared_ptr<const Image> image;

  std::optional<Word> seed_address() const;
};

using ProgramPtr = std::shared_ptr<const PlayerProgram>;

// The bundled players, from the weakest. The first plays any game, and the others only bundled
// ones.
inline constexpr std::array<std::string_view, 3> kLevels{"easy", "medium", "hard"};

// Null if that game has no such player.
ProgramPtr find_bundled_player(std::string_view game, std::string_view level);

// The value of RANDSEED for one move of a seat.
Word seed_for_move(std::uint64_t seat_seed, std::string_view position);

// An LC-2 player's work on one move.
class Thought {
 public:
  Thought(const PlayerProgram& player, std::string position, std::uint64_t seat_seed);

  // Runs for about this much `effort`. Returns nothing if the player has not answered yet.
  std::optional<Answer> run(std::uint64_t effort);
  Answer finish();

  const Machine& machine() const { return machine_; }

 private:
  Machine machine_;
  std::string position_;
  std::size_t keys_pressed_ = 0;
  std::string printed_;
};

}  // namespace lc2::players
