// What the terminal shows, as a value, and the bytes that draw it.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "cli/display_pane.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::cli {

struct Look {
  std::size_t columns = 80;
  std::size_t rows = 24;
  bool has_colour = false;
  bool has_unicode = false;
};

struct Scene {
  const v1::Opened& opened;
  const v1::State& state;
  std::chrono::milliseconds state_age;
  const DisplayPane& display;
  std::string status;
  bool is_urgent = false;
  std::vector<std::string> commands;  // To be copied, so they wrap instead of being cut.
  std::string keys;
};

// Draws over whatever was there, so nothing flickers.
std::string draw(const Scene& scene, const Look& look);

}  // namespace ttt::cli
