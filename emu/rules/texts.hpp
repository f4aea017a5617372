// What all the games for two print in the same words.
#pragma once

#include <string>

#include "lc2/board.hpp"

namespace lc2::rules {

inline constexpr const char* kHalting = "\n----- Halting the processor ----- \n";
inline constexpr const char* kInvalid = "Invalid input\n";
inline constexpr const char* kOccupied = "Space occupied\n";

inline std::string prompt(char mover, const char* wanted) {
  return mover + std::string(" - Which ") + wanted + "? [1-9] ";
}

// For a game that is over.
inline std::string ending(Standing standing) {
  std::string text = "Cat Game!\n";
  if (standing == Standing::kXWon) text = "X wins!\n";
  if (standing == Standing::kOWon) text = "O wins!\n";
  return text += kHalting;
}

}  // namespace lc2::rules
