// Several reports together: joined into one, or set side by side.
#pragma once

#include <array>

#include "load/report.hpp"

namespace ttt::load {

// For generators that ran at the same time. Throws std::runtime_error if they did not.
Report merge(const std::vector<std::string>& files);

struct Comparison {
  Report before;
  Report after;
};

std::vector<std::string> warnings_for(const Comparison& comparison);
// Each is a label, the two values and the change.
std::vector<std::array<std::string, 4>> rows_of(const Comparison& comparison);
std::string to_text(const Comparison& comparison);
std::string to_html(const Comparison& comparison);

}  // namespace ttt::load
