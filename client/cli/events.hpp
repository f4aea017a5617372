// `ttt event`: making, running, entering and following events.
#pragma once

#include "cli/actions.hpp"

namespace ttt::cli {

// Throws std::invalid_argument.
std::chrono::milliseconds parse_arena_time(const std::string& text);

// `action` is the word after "event". The subject is the event's ID by now.
int run_event(const std::string& action, const Arguments& arguments);
v1::EventList fetch_events(const Common& common);

// Enters the event, and plays each match that it gives.
int attend_event(const Arguments& arguments);
int watch_event(const Arguments& arguments);

}  // namespace ttt::cli
