// The options and checks that several of `ttt`'s commands share.
#pragma once

#include "cli/actions.hpp"
#include "lc2/command_line.hpp"

namespace ttt::cli {

CLI::Validator short_text(std::size_t most_bytes = 200);
CLI::Validator not_empty();
CLI::Validator identifier();
CLI::Validator player_for_server();

void add_common(CLI::App& app, Arguments& arguments);  // --server, --name and the like.
void add_game_and_clock(CLI::App& app, Arguments& arguments);
void add_player(CLI::App& app, Arguments& arguments);
void add_formats(CLI::App& app, Arguments& arguments, const std::string& json_help);

// These add whole commands.
void add_me(CLI::App& app, Arguments& arguments);
void add_event(CLI::App& app, Arguments& arguments);

}  // namespace ttt::cli
