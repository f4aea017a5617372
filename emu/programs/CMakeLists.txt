# The bundled programs are assembled by our own assembler during the build, and compiled in.
add_executable(lc2_embed embed.cpp)
target_link_libraries(lc2_embed PRIVATE lc2_assembler lc2_support)
ttt_use_precompiled(lc2_embed)
ttt_leave_unoptimised(lc2_embed)

file(GLOB system_sources CONFIGURE_DEPENDS system/*.asm)
file(GLOB game_sources CONFIGURE_DEPENDS *.asm)
file(GLOB library_sources CONFIGURE_DEPENDS lib/*.asm)
file(GLOB other_inputs CONFIGURE_DEPENDS solo/*.asm *.game)

add_custom_command(
  OUTPUT embedded.cpp
  COMMAND lc2_embed embedded.cpp ${system_sources} ${game_sources} ${library_sources}
  DEPENDS lc2_embed ${system_sources} ${game_sources} ${library_sources} ${other_inputs}
  COMMENT "Assembling the bundled LC-2 programs"
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

ttt_add_library(lc2_programs include programs.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(lc2_programs PUBLIC lc2_machine)
