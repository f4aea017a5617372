# Read once for each kind of package. A tarball can be unpacked anywhere, so it has no system files,
# and brings its libraries with it.
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/tuned.cmake)
if(CPACK_GENERATOR STREQUAL DEB)
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} ttt system /)
elseif(EXISTS ${CPACK_STATIC_TTT})
  list(APPEND CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/portable.cmake)
else()
  message(FATAL_ERROR "The tarball needs the static preset built first; ./dev package does both.")
endif()
