# The bundled programs are assembled by our own assembler during the build, and compiled in.
add_executable(lc2_embed embed.cpp)
target_link_libraries(lc2_embed PRIVATE lc2_assembler lc2_support)
ttt_use_precompiled(lc2_embed)
ttt_leave_unoptimised(lc2_embed)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.asm)
file(GLOB manifests CONFIGURE_DEPENDS *.game)

add_custom_command(
  OUTPUT embedded.cpp
  COMMAND lc2_embed ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp ${sources}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS lc2_embed ${sources} ${manifests}
  COMMENT "Assembling the bundled LC-2 programs"
  VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

ttt_add_library(lc2_programs include programs.cpp ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(lc2_programs PUBLIC lc2_machine)
