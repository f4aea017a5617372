# The baselines, at the optimisation levels that make them fastest.
add_executable(plain_switch plain_switch.cpp)
add_executable(twin twin/twin.cpp)
add_executable(ultimate_player ultimate_player.cpp)
target_compile_options(plain_switch PRIVATE -O3)
target_compile_options(twin PRIVATE -O3 -Wno-conversion)
target_compile_options(ultimate_player PRIVATE -O2 -Wno-conversion)
target_link_libraries(twin PRIVATE OpenSSL::Crypto)

add_executable(bench arena.cpp awkward.cpp build.cpp cluster.cpp debugger.cpp fairness.cpp flood.cpp lab.cpp
               main.cpp measures.cpp players.cpp search.cpp side_by_side.cpp web.cpp)
target_link_libraries(bench PRIVATE nlohmann_json::nlohmann_json server_postgres server_sqlite test_processes ttt_load_reports)
ttt_use_precompiled(bench)
target_compile_definitions(bench PRIVATE TTT_BENCH_DIR="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(bench plain_switch programs twin ultimate_player)
