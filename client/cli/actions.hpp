// What a player can ask for, whether on the command line, in the lobby or over SSH.
#pragma once

#include "cli/commands.hpp"

namespace ttt::cli {

struct Arguments {
  Common common;
  ListOptions list;
  std::string name;
  std::string game;
  std::string clock;
  std::string subject;  // An invite, a match's ID, or a link to either.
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

// Each returns the exit code, or throws with one message.
int carry_out(const std::string& command, Arguments arguments);
int run_lobby(Arguments arguments, bool is_name_given);
int run_door(const Common& common, const std::string& public_name,
             std::chrono::milliseconds idle_limit);

}  // namespace ttt::cli
