// What the terminal shows, as a value, and the bytes that draw it.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "cli/canvas.hpp"
#include "cli/display_pane.hpp"
#include "cli/squares.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::cli {

struct Scene {
  const v1::Opened& opened;
  const v1::State& state;
  std::chrono::milliseconds state_age;
  const DisplayPane& display;
  std::string status;
  bool is_urgent = false;
  // To be copied, so they wrap instead of being cut. They show while the match waits, or as help.
  std::vector<std::string> commands;
  std::vector<std::string> warnings;  // About an upload. They show only as help.
  std::vector<std::string> keys;      // The last always shows, and the others as there is room.
  bool shows_help = false;            // In place of the match.
  std::optional<std::string> marked;  // The square that is pointed at, or whose move is on its way.
  const BoardReader* board = nullptr;  // If the game's manifest has one.
  std::string rules;                   // They show as help, and also in the match if it is new.
  bool is_new = false;
  std::string rivalry;  // It shows if there is room.
};

// Also gives where it has drawn the squares.
std::string draw(const Scene& scene, const Look& look, std::vector<Square>* squares = nullptr);

}  // namespace ttt::cli
