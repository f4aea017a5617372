# Read once for each kind of package. A tarball can be unpacked anywhere, so it has no system files.
if(CPACK_GENERATOR STREQUAL DEB)
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} ttt system /)
endif()
