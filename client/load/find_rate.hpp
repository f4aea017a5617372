// --find-rate: the highest rate that a server keeps up with, while every condition holds.
#pragma once

#include <functional>

#include "load/report.hpp"

namespace ttt::load {

// `try_plan` makes one run, with the conditions. The report is of the longer run that confirmed the
// rate, or else of the last one tried.
Report find_rate(Plan plan, const std::function<Report(const Plan&)>& try_plan);

}  // namespace ttt::load
