// What a player can ask for, whether on the command line, in the lobby or over SSH.
#pragma once

#include "cli/commands.hpp"

namespace ttt::cli {

struct MeOptions {
  bool wants_link = false;
  bool forgets = false;
  bool is_sure = false;
  std::string code;
};

struct EventOptions {
  std::string arena_time;  // Empty for a round robin.
  std::string title;
  std::string entrant;
  std::vector<std::string> players;
};

struct Arguments {
  Common common;
  ListOptions list;
  MeOptions me;
  EventOptions event;
  std::string name;
  std::string game;
  std::string clock;
  std::string subject;  // An invite, the ID of a match or an event, or a link to any of those.
  std::string seat;
  std::string cast_file;
  std::string program_file;
  std::string manifest_file;
  std::string player;
  std::string against;
  std::vector<std::string> between;
  std::vector<std::string> debugger_commands;
  bool is_open = false;
  bool repeats = false;
  bool is_private = false;
  bool is_public = false;
};

// Throws std::invalid_argument.
v1::Clock parse_clock(const std::string& text);

// The secret that a code from `ttt me --link` hands over. A visitor may also give their own secret.
std::string secret_from_code(const Common& common, const std::string& code);
// Lines that say who the user is at that server, and how a visitor can be them again.
std::string describe_me(const Common& common);

// Each returns the exit code, or throws with one message.
int carry_out(const std::string& command, Arguments arguments);
int run_me(const Arguments& arguments);
int run_lobby(Arguments arguments, bool is_name_given);
int run_door(const Common& common, const std::string& public_name,
             std::chrono::milliseconds idle_limit);

}  // namespace ttt::cli
