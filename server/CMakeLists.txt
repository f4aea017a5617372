# One library a folder, each using only those above it. A target can include the headers of those
# that it links and no others, since each is given a folder that holds only a link to its own.
function(ttt_add_part folder)
  cmake_path(GET folder FILENAME name)
  set(headers ${CMAKE_CURRENT_BINARY_DIR}/${name}.include)
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${headers}/${name} SYMBOLIC)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(name STREQUAL app)
    set(target ttt-server)
    ttt_add_program(${target} ${sources})
  else()
    set(target server_${name})
    add_library(${target} STATIC ${sources})
    ttt_use_precompiled(${target})
  endif()
  target_include_directories(${target} PUBLIC ${headers})
  target_link_libraries(${target} PUBLIC ${ARGN})
endfunction()

# The logic. It opens no socket and reads no clock, so tests need neither.
ttt_add_part(model lc2_players lc2_support ttt_proto OpenSSL::Crypto PkgConfig::utf8proc)
ttt_add_schemas(server_model model/items.proto)
ttt_add_part(messages server_model)
ttt_add_part(games server_model lc2_assembler lc2_programs)
ttt_add_part(match server_games server_messages lc2_debugger)
ttt_add_part(items server_messages)
ttt_add_part(people server_items)
ttt_add_part(lobby server_people)
ttt_add_part(events server_lobby)
ttt_add_part(gateway server_messages)
ttt_add_part(cluster server_lobby)
ttt_add_schemas(server_cluster cluster/cluster.proto)
ttt_add_part(shard server_cluster server_events server_games server_gateway server_match)

ttt_add_part(store server_games server_lobby)
ttt_add_schemas(server_store store/stored.proto)
ttt_add_part(store/sqlite server_store ${SQLite3_LIBRARIES})
ttt_add_part(store/postgres server_store PostgreSQL::PostgreSQL)
ttt_add_part(net server_shard ttt_url OpenSSL::SSL)

ttt_add_part(app/settings server_net server_postgres lc2_command_line lc2_config_file)
ttt_leave_unoptimised(server_settings)
ttt_add_part(app/admin server_net server_store)
ttt_add_schemas(server_admin app/admin/status.proto)
target_compile_definitions(server_admin PUBLIC TTT_VERSION="${PROJECT_VERSION}")
ttt_leave_unoptimised(server_admin)
ttt_add_part(app fast_allocator spdlog::spdlog PkgConfig::prometheus server_admin server_settings
             server_sqlite)

ttt_merge_into(server_shard server_model server_messages server_games server_match server_items
               server_people server_lobby server_events server_gateway server_cluster)
ttt_merge_into(server_postgres server_store)
ttt_merge_into(ttt-server server_net server_admin server_sqlite)

# The page is plain files, compiled in, so building needs no Node.
file(GLOB page_files CONFIGURE_DEPENDS ../client/web/*.html ../client/web/*.css ../client/web/*.js
     ../client/web/*.svg)
list(APPEND page_files ${QRCODE_JS})
add_custom_command(
  OUTPUT page_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=page_files.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/net/embed.cmake
  DEPENDS net/embed.cmake ${page_files}
  COMMENT "Embedding the browser page"
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_sources(server_net PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
