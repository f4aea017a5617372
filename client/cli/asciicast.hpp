#pragma once

#include <span>
#include <string>
#include <string_view>

#include "ttt/v1/ttt.pb.h"

namespace ttt::cli {

// A recording for asciinema, in its format version 2: one event for each step, at the players'
// pace.
std::string to_asciicast(const v1::Opened& match, std::string_view display,
                         std::span<const v1::Step> steps);

}  // namespace ttt::cli
