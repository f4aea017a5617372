# The logic. It links no I/O library, so tests drive it with neither sockets nor sleeps.
ttt_add_library(ttt_match .
  cluster/node_link.cpp cluster/relay.cpp cluster/relay_links.cpp cluster/wire.cpp
  match/arena.cpp match/audience.cpp match/directory.cpp match/game.cpp match/gateway.cpp
  match/gateway_pipes.cpp match/gateway_replies.cpp match/gateway_requests.cpp match/guest.cpp
  match/ids.cpp match/inspector.cpp match/lobby.cpp match/match.cpp match/match_list.cpp
  match/record.cpp match/refusal.cpp match/shard.cpp match/table.cpp match/table_arrivals.cpp
  match/tally.cpp match/timekeeper.cpp)
ttt_add_schemas(ttt_match cluster/cluster.proto)
target_link_libraries(ttt_match
  PUBLIC Boost::headers lc2_assembler ttt_proto
  PRIVATE lc2_programs lc2_support OpenSSL::Crypto)

ttt_add_library(ttt_store .
  store/codec.cpp store/lease.cpp store/postgres.cpp store/postgres_import.cpp
  store/postgres_rows.cpp store/postgres_schema.cpp store/postgres_store.cpp store/sqlite.cpp
  store/sqlite_file.cpp store/sqlite_store.cpp store/store.cpp store/store_thread.cpp)
ttt_add_schemas(ttt_store store/stored.proto)
target_link_libraries(ttt_store PUBLIC ttt_match PostgreSQL::PostgreSQL ${SQLite3_LIBRARIES}
                      PRIVATE lc2_support OpenSSL::Crypto Threads::Threads)

ttt_add_library(ttt_net . net/admission.cpp net/connection.cpp net/http.cpp net/json_socket.cpp
            net/listener.cpp net/networks.cpp net/proxy_header.cpp net/stream.cpp net/tls.cpp net/worker.cpp)
target_link_libraries(ttt_net PUBLIC ttt_match OpenSSL::SSL Threads::Threads PRIVATE lc2_support)

# The page is plain files, compiled in, so building needs no Node.
file(GLOB page_files CONFIGURE_DEPENDS ../client/web/*.html ../client/web/*.css ../client/web/*.js
     ../client/web/*.svg)
add_custom_command(
  OUTPUT page_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=page_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/web/embed.cmake
  DEPENDS web/embed.cmake ${page_files}
  COMMENT "Embedding the browser page"
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
ttt_add_library(ttt_web . web/page.cpp ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
target_link_libraries(ttt_web PUBLIC ttt_net PRIVATE lc2_support)

ttt_add_library(ttt_settings . ops/config_file.cpp ops/game_folder.cpp ops/metrics.cpp ops/options.cpp)
target_link_libraries(ttt_settings PRIVATE lc2_command_line lc2_programs ttt_store ttt_web
                      PkgConfig::prometheus PkgConfig::toml)
ttt_leave_unoptimised(ttt_settings)

ttt_add_program(ttt-server main.cpp membership.cpp server.cpp ops/log.cpp)
target_link_libraries(ttt-server PRIVATE fast_allocator spdlog::spdlog ttt_web ttt_net ttt_store ttt_match
                      ttt_proto lc2_programs lc2_assembler lc2_machine lc2_support ttt_settings)
