// What the terminal shows of an event, as a value, and the bytes that draw it.
#pragma once

#include <chrono>

#include "cli/canvas.hpp"
#include "cli/table.hpp"
#include "ttt/v1/ttt.pb.h"

namespace ttt::cli {

struct EventScene {
  const v1::Event& event;
  const v1::Place& place;
  std::chrono::milliseconds time_left;
  std::string status;
  std::vector<std::string> commands;  // To be copied. They show as there is room.
  std::vector<std::string> keys;
};

std::string draw(const EventScene& scene, const Look& look);

// Its title, or else as in "ultimate arena".
std::string title_of(const v1::Event& event);
// As in "ultimate, 20m arena, clock 60+2".
std::string terms_of(const v1::Event& event);
// As in "Place 3 of 24, with 10 points."
std::string describe_place(const v1::Standing& own, const v1::Event& event);
Table table_of_standings(const v1::Event& event);

}  // namespace ttt::cli
