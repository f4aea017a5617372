// --find-rate and --find-matches: the highest load at which every condition holds.
#pragma once

#include <functional>

#include "load/report.hpp"

namespace ttt::load {

struct Trials {
  std::function<Report(const Plan&)> run;  // Makes one run, with the conditions.
  std::function<void(const Search::Step&)> on_step = [](const Search::Step& /*step*/) {};
};

// Each gives the report of the longer run that confirmed its answer, or else of the last one tried.
Report find_rate(Plan plan, const Trials& trials);
// The plan's matches are the ceiling.
Report find_matches(Plan plan, const Trials& trials);

}  // namespace ttt::load
