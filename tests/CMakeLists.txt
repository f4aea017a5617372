include(GoogleTest)

# Tests are slow to compile and quick to run.
string(APPEND CMAKE_CXX_FLAGS_RELEASE " -O0")
ttt_add_precompiled(test_precompiled support/precompiled.hpp GTest::gmock)
set(TTT_PRECOMPILED test_precompiled)

ttt_add_library(test_support . support/frames.cpp support/temporary_directory.cpp)
target_compile_definitions(test_support PUBLIC TTT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC GTest::gmock fmt::fmt lc2_rules lc2_support ttt_proto)

ttt_add_library(fake_server . server/fake_server.cpp)
target_link_libraries(fake_server PUBLIC server_shard server_store)

add_subdirectory(fuzz)
if(TTT_FUZZ)
  return()
endif()

function(ttt_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FOLDER "SOURCES;LINK")
  if(NOT arg_FOLDER)
    set(arg_FOLDER ${name})
  endif()
  list(TRANSFORM arg_SOURCES PREPEND ${arg_FOLDER}/)
  add_executable(${name}_tests ${arg_SOURCES})
  target_link_libraries(${name}_tests PRIVATE test_support GTest::gmock_main ${arg_LINK})
  ttt_use_precompiled(${name}_tests)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES ENVIRONMENT RC_PARAMS=seed=2001)
endfunction()

ttt_add_library(test_processes . support/cable.cpp support/node.cpp support/postgres.cpp support/process.cpp
            support/socket.cpp)
target_link_libraries(test_processes PUBLIC test_support PRIVATE Boost::headers PostgreSQL::PostgreSQL)
target_compile_definitions(test_processes PUBLIC TTT_BIN_DIR="${PROJECT_BINARY_DIR}/bin")

ttt_add_tests(emu
  SOURCES assembler_test.cpp classic_test.cpp debugger_test.cpp fast_path_test.cpp grader_test.cpp
          machine_test.cpp players_test.cpp program_file_test.cpp solo_test.cpp text_test.cpp
          ultimate_test.cpp vanish_test.cpp
  LINK lc2_duel lc2_grader lc2_programs lc2_rules lc2_shell nlohmann_json::nlohmann_json rapidcheck)

ttt_add_tests(server
  SOURCES commit_queue_test.cpp events_test.cpp pairing_test.cpp people_test.cpp
          fairness_test.cpp first_move_test.cpp gateway_test.cpp inspector_test.cpp items_test.cpp lobby_test.cpp match_test.cpp net_test.cpp
          recovery_test.cpp budget_test.cpp cluster_test.cpp postgres_test.cpp programs_test.cpp rig.cpp requests_test.cpp rulings_test.cpp
          shared_store_test.cpp sqlite_file_test.cpp store_test.cpp stream_test.cpp uploads_test.cpp
  LINK fake_server test_processes server_net server_postgres server_sqlite)

ttt_add_library(simulator . simulation/asker.cpp simulation/bot.cpp simulation/contest.cpp simulation/node.cpp simulation/readers.cpp simulation/servers.cpp
                simulation/simulation.cpp)
target_link_libraries(simulator PUBLIC fake_server test_support ttt_client)
ttt_add_tests(simulation SOURCES simulation_test.cpp LINK simulator)

include(simulation/plant.cmake)
ttt_add_tests(planted FOLDER simulation SOURCES planted_test.cpp LINK simulator)
ttt_plant(planted_tests store/commit_queue.cpp "has_failed_ || stored != left_out.end()" kFailedCommitReported)
ttt_plant(planted_tests items/actor_runner.cpp "unsaved_.takes_results || saving_" kResultsReadTwice)
ttt_plant(planted_tests events/event.cpp "entrants && !is_finished()" kLiveGamesForgotten)
ttt_plant(planted_tests cluster/lease_keeper.cpp "now >= ends_at_.load()" kLeaseIgnored)
if(CMAKE_BUILD_TYPE STREQUAL Release)
  foreach(target fake_server simulator)
    target_compile_options(${target} PRIVATE -O2)
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endforeach()
endif()

ttt_add_tests(client SOURCES board_test.cpp json_frames_test.cpp load_test.cpp load_truth_test.cpp screen_test.cpp
              session_test.cpp stand_in.cpp view_test.cpp web_socket_test.cpp
              LINK nlohmann_json::nlohmann_json ttt_cli ttt_load_reports)

ttt_add_tests(end_to_end
  SOURCES admin_test.cpp chaos_test.cpp cluster_test.cpp crash_test.cpp damage_test.cpp events_test.cpp fixture.cpp
          lc2_test.cpp load_test.cpp network_test.cpp operating_test.cpp own_games_test.cpp play_test.cpp players_test.cpp
          public_test.cpp released_stores_test.cpp terminal_test.cpp tmux_test.cpp web_test.cpp
          scripted_server_test.cpp workbench_test.cpp
  LINK nlohmann_json::nlohmann_json server_postgres server_sqlite test_processes ttt_client)
add_dependencies(end_to_end_tests programs)

# These need Node, the browsers, nginx and `npm ci` in this folder, which `./dev test` sees to.
function(ttt_add_browser_tests prefix browser)
  foreach(name ${ARGN})
    add_test(NAME ${prefix}.${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/browser/${name}.test.mjs)
    set_tests_properties(${prefix}.${name} PROPERTIES COST 60 ENVIRONMENT  # The costliest start first.
                         "TTT_BIN_DIR=${PROJECT_BINARY_DIR}/bin;TTT_BROWSER=${browser}")
  endforeach()
endfunction()
set(scenarios away deployed events games lists match solo uploads ways workbench)
ttt_add_browser_tests(browser chromium channel view ${scenarios})

if(CMAKE_BUILD_TYPE STREQUAL Release)
  ttt_add_browser_tests(browser.firefox firefox ${scenarios})

  # Libraries built with a sanitizer would not link into another project.
  target_sources(end_to_end_tests PRIVATE end_to_end/install_test.cpp
                                          end_to_end/released_programs_test.cpp)
  target_compile_definitions(end_to_end_tests PRIVATE TTT_BOOST_DIR="${Boost_DIR}")
  add_dependencies(end_to_end_tests package_files)
  # Never built here, but clang-tidy needs to know how it would be.
  add_executable(example_bot EXCLUDE_FROM_ALL ../docs/examples/bot/bot.cpp)
  target_link_libraries(example_bot PRIVATE ttt::client ttt::emulator)

  add_subdirectory(cost)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
