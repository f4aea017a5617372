# The baselines, at the optimisation levels that make them fastest.
add_executable(plain_switch plain_switch.cpp)
add_executable(floor_server floor/epoll_server.cpp)
add_executable(floor_driver floor/driver.cpp)
add_executable(ultimate_player ultimate_player.cpp)
target_compile_options(plain_switch PRIVATE -O3)
foreach(baseline floor_server floor_driver ultimate_player)
  target_compile_options(${baseline} PRIVATE -O2 -Wno-conversion)
endforeach()

add_executable(bench against.cpp arena.cpp awkward.cpp build.cpp cluster.cpp debugger.cpp fairness.cpp flood.cpp lab.cpp
               main.cpp measures.cpp players.cpp search.cpp web.cpp)
target_link_libraries(bench PRIVATE nlohmann_json::nlohmann_json server_postgres server_sqlite test_processes ttt_load_reports)
ttt_use_precompiled(bench)
target_compile_definitions(bench PRIVATE TTT_BENCH_DIR="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(bench floor_driver floor_server plain_switch programs ultimate_player)
