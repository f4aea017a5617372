// Two runs side by side.
#pragma once

#include <array>

#include "load/condition.hpp"

namespace ttt::load {

struct Comparison {
  Report before;
  Report after;
  std::vector<std::string> conditions;
};

// How far a figure might move if the run were repeated, as a share of it, to 95% confidence. It is
// judged from how the figure varied within the run. Nothing, if the report does not tell.
std::optional<double> noise_in(const Report& report, const std::string& figure);

std::vector<Verdict> judge(const Comparison& comparison);
std::optional<std::string> failure_of(const Comparison& comparison);
std::vector<std::string> warnings_for(const Comparison& comparison);

// Each is a label, the two values, the change, and a remark if the change is within the noise.
std::vector<std::array<std::string, 5>> rows_of(const Comparison& comparison);
std::string to_text(const Comparison& comparison);
std::string to_html(const Comparison& comparison);

}  // namespace ttt::load
