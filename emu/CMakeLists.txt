# Each part exports only its own include/, so using a part without linking it fails to compile.
function(lc2_add_library part)
  list(TRANSFORM ARGN PREPEND ${part}/)
  ttt_add_library(lc2_${part} ${part}/include ${ARGN})
  target_link_libraries(lc2_${part} PRIVATE ${TTT_FMT})
endfunction()

lc2_add_library(support files.cpp key_decoder.cpp local_socket.cpp raw_terminal.cpp text.cpp times.cpp)
target_link_libraries(lc2_support PRIVATE Boost::headers)
# Every step of every match is lowered for searching, which only -O3 vectorises.
target_compile_options(lc2_support PRIVATE $<$<CONFIG:Release>:-O3>)

lc2_add_library(machine call_stack.cpp fast_path.cpp image.cpp interpreter.cpp isa.cpp machine.cpp
                workspace.cpp)

lc2_add_library(assembler advice.cpp assembler.cpp diagnostic.cpp disassembler.cpp includes.cpp
                lexer.cpp listing.cpp parser.cpp program_file.cpp tokens.cpp vocabulary.cpp)
target_link_libraries(lc2_assembler PUBLIC lc2_machine PRIVATE lc2_support)

add_subdirectory(programs)

add_library(ttt_emulator INTERFACE)
target_link_libraries(ttt_emulator INTERFACE lc2_assembler lc2_programs)
add_library(ttt::emulator ALIAS ttt_emulator)

if(NOT TTT_BUILD_PROGRAMS)
  return()
endif()

# What the programs share on their command lines.
add_library(lc2_command_line INTERFACE)
target_compile_definitions(lc2_command_line INTERFACE TTT_VERSION="${PROJECT_VERSION}")
target_link_libraries(lc2_command_line INTERFACE CLI11::CLI11 lc2_support)

if(NOT TTT_STATIC)
  lc2_add_library(config_file config_file.cpp)
  target_link_libraries(lc2_config_file PRIVATE CLI11::CLI11 lc2_support PkgConfig::toml)
  ttt_leave_unoptimised(lc2_config_file)
endif()

lc2_add_library(players command.cpp named_player.cpp thought.cpp)
target_link_libraries(lc2_players PUBLIC lc2_machine PRIVATE lc2_assembler lc2_programs lc2_support)

lc2_add_library(debugger debugger.cpp loop_finder.cpp recording.cpp)
target_link_libraries(lc2_debugger PUBLIC lc2_machine)

# The debugger's commands, and the terminal round them.
ttt_add_library(lc2_shell debugger/include debugger/expressions.cpp debugger/shell.cpp
                debugger/source_map.cpp debugger/views.cpp)
target_link_libraries(lc2_shell PUBLIC lc2_assembler lc2_debugger PRIVATE lc2_programs lc2_support)
ttt_leave_unoptimised(lc2_shell)
lc2_add_library(prompt prompt.cpp)
target_link_libraries(lc2_prompt PUBLIC lc2_shell PRIVATE lc2_support PkgConfig::libedit)

if(TTT_STATIC)
  return()
endif()

lc2_add_library(rules board.cpp classic_model.cpp ultimate_model.cpp vanish_model.cpp)

lc2_add_library(grader bench.cpp blame.cpp grader.cpp inside.cpp outside.cpp reading.cpp)
target_link_libraries(lc2_grader PUBLIC lc2_assembler PRIVATE lc2_programs lc2_rules lc2_support)

# A duel has the server's own referee, so that it goes just as a match would.
lc2_add_library(duel duel.cpp proof.cpp table.cpp)
target_link_libraries(lc2_duel PUBLIC lc2_players server_games)

ttt_add_library(lc2_main cli cli/duel.cpp cli/grade_players.cpp cli/grade_report.cpp
                cli/grade_tables.cpp cli/main.cpp)
target_link_libraries(lc2_main PRIVATE lc2_command_line lc2_duel lc2_grader lc2_programs lc2_prompt
                      nlohmann_json::nlohmann_json)
ttt_leave_unoptimised(lc2_main)

ttt_add_program(lc2 cli/grade.cpp cli/run.cpp)
target_link_libraries(lc2 PRIVATE lc2_grader lc2_main lc2_programs lc2_rules lc2_shell lc2_support)
