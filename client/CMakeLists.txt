ttt_add_library(ttt_client connection/include connection/backoff.cpp connection/connection.cpp
                connection/dialer.cpp connection/session.cpp)
target_link_libraries(ttt_client PUBLIC Boost::headers ttt_proto Threads::Threads
                      PRIVATE fmt::fmt lc2_support OpenSSL::SSL)
add_library(ttt::client ALIAS ttt_client)

if(NOT TTT_BUILD_PROGRAMS)
  return()
endif()

# The parts of the command-line client that need no network, apart so that tests can link them.
add_library(ttt_cli cli/asciicast.cpp cli/display_pane.cpp cli/output.cpp cli/saved_seats.cpp
            cli/scene.cpp)
ttt_add_schemas(ttt_cli cli/saved_seat.proto)
target_include_directories(ttt_cli PUBLIC .)
target_link_libraries(ttt_cli PUBLIC fmt::fmt lc2_support ttt_proto)

ttt_add_program(ttt cli/filter.cpp cli/input.cpp cli/list.cpp cli/main.cpp cli/replay.cpp
                cli/resume.cpp cli/screen.cpp cli/terminal.cpp cli/visit.cpp)
target_link_libraries(ttt PRIVATE ttt_cli ttt_client)

add_library(ttt_load load/chart.cpp load/html_report.cpp load/latencies.cpp load/lines.cpp
            load/meter.cpp load/referee.cpp load/results.cpp load/run.cpp load/table.cpp)
target_include_directories(ttt_load PUBLIC .)
target_link_libraries(ttt_load PUBLIC fmt::fmt lc2_rules lc2_support ttt_client
                      PRIVATE nlohmann_json::nlohmann_json)

ttt_add_program(ttt-load load/main.cpp)
target_link_libraries(ttt-load PRIVATE fast_allocator ttt_load)
