ttt_add_library(ttt_client connection/include connection/backoff.cpp connection/connection.cpp
                connection/dialer.cpp connection/session.cpp)
target_link_libraries(ttt_client PUBLIC Boost::headers ttt_proto Threads::Threads
                      PRIVATE ${TTT_FMT} lc2_support OpenSSL::SSL)
add_library(ttt::client ALIAS ttt_client)

if(NOT TTT_BUILD_PROGRAMS)
  return()
endif()

ttt_add_library(ttt_servers connection/include connection/servers.cpp)
target_link_libraries(ttt_servers PUBLIC ttt_client ttt_url)

ttt_add_library(ttt_view . view/match_view.cpp)
target_link_libraries(ttt_view PUBLIC lc2_support ttt_proto)

# The parts of the command-line client that need no network, apart so that tests can link them.
ttt_add_library(ttt_cli . cli/asciicast.cpp cli/board_accents.cpp cli/canvas.cpp cli/display_pane.cpp
                cli/event_scene.cpp cli/links.cpp cli/lobby_memory.cpp cli/menu_page.cpp cli/output.cpp
                cli/saved_seats.cpp cli/scene.cpp cli/squares.cpp cli/table.cpp)
ttt_add_schemas(ttt_cli cli/saved_seat.proto)
target_link_libraries(ttt_cli PUBLIC ttt_view)
ttt_leave_unoptimised(ttt_cli)

ttt_add_program(ttt cli/actions.cpp cli/admin.cpp cli/codes.cpp cli/conversation.cpp cli/debug.cpp
                cli/door.cpp cli/download.cpp cli/event_options.cpp cli/event_room.cpp cli/events.cpp
                cli/filter.cpp cli/identity.cpp cli/input.cpp cli/list.cpp cli/lobby.cpp cli/main.cpp
                cli/me.cpp cli/menu.cpp cli/options.cpp cli/pickers.cpp cli/pilot.cpp cli/replay.cpp
                cli/resume.cpp cli/screen.cpp cli/survey.cpp cli/terminal.cpp cli/upload.cpp cli/visit.cpp)
target_link_libraries(ttt PRIVATE lc2_command_line lc2_players lc2_programs lc2_prompt
                      nlohmann_json::nlohmann_json ttt_cli ttt_servers OpenSSL::Crypto)
ttt_leave_unoptimised(ttt)
ttt_merge_into(ttt ttt_client ttt_servers ttt_view ttt_cli)

if(TTT_STATIC)
  pkg_check_modules(linked REQUIRED libcrypto protobuf)
  target_sources(ttt PRIVATE cli/static_lookups.cpp)
  target_link_options(ttt PRIVATE -static -Wl,--no-warnings)
  target_link_libraries(ttt_proto PRIVATE ${linked_STATIC_LDFLAGS})
  target_link_libraries(lc2_prompt PRIVATE ${libedit_STATIC_LDFLAGS})
  return()
endif()

ttt_add_library(ttt_load . load/latencies.cpp load/lines.cpp load/meter.cpp load/model_referee.cpp
                load/obstacles.cpp load/pacer.cpp load/plain_referee.cpp load/plan.cpp load/referee.cpp
                load/results.cpp load/run.cpp load/seating.cpp load/stalls.cpp load/table.cpp
                load/visitors.cpp)
target_link_libraries(ttt_load PUBLIC lc2_assembler lc2_programs lc2_rules lc2_support ttt_client)

ttt_add_library(ttt_load_reports . load/arguments.cpp load/chart.cpp load/comparison.cpp
                load/condition.cpp load/html_report.cpp load/merge.cpp load/preparation.cpp
                load/report.cpp load/report_json.cpp load/room.cpp load/search.cpp
                load/server_metrics.cpp load/verdict.cpp)
target_link_libraries(ttt_load_reports PUBLIC lc2_command_line ttt_load ttt_servers
                      PRIVATE lc2_config_file nlohmann_json::nlohmann_json OpenSSL::SSL)
ttt_leave_unoptimised(ttt_load_reports)

ttt_add_program(ttt-load load/main.cpp)
target_link_libraries(ttt-load PRIVATE fast_allocator ttt_load_reports)
