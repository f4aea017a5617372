# What `cmake --install` installs, and how CPack packs it.
include(CMakePackageConfigHelpers)

set(programs lc2 ttt ttt-server ttt-load)
set(share ${CMAKE_INSTALL_DATADIR})
set(source ${PROJECT_SOURCE_DIR})

install(TARGETS ${programs})

# The manual pages are made from --help, and the completions read it, so neither can fall behind.
foreach(program IN LISTS programs)
  add_custom_command(
    OUTPUT ${program}.1.gz
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make_manual.sh $<TARGET_FILE:${program}> ${program}.1.gz
    DEPENDS ${program} make_manual.sh
    VERBATIM)
  list(APPEND generated ${program}.1.gz)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES completion.bash DESTINATION ${share}/bash-completion/completions RENAME ${program})
  install(FILES completion.fish DESTINATION ${share}/fish/vendor_completions.d RENAME ${program}.fish)
endforeach()
install(FILES completion.zsh DESTINATION ${share}/zsh/vendor-completions RENAME _ttt)

add_custom_command(OUTPUT starter.asm COMMAND lc2 starter > starter.asm DEPENDS lc2)
add_custom_target(package_files ALL DEPENDS ${generated} starter.asm)
add_dependencies(programs package_files)  # So that what `./dev build` makes can be installed.

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/starter.asm DESTINATION ${share}/ttt)
install(DIRECTORY ${source}/emu/programs/lib DESTINATION ${share}/ttt)
install(DIRECTORY ${source}/proto/ttt DESTINATION ${share}/ttt/proto)
install(DIRECTORY ${source}/deploy DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN package EXCLUDE
        PATTERN toolchain EXCLUDE)
install(FILES ../ssh/sshd_config ../ssh/wrong_user.txt DESTINATION ${share}/ttt/ssh)
install(PROGRAMS ../ssh/ttt-door DESTINATION ${share}/ttt/ssh)
install(DIRECTORY ${source}/docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${source}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
# What the docs link to as a reference.
install(DIRECTORY ${source}/proto/ttt DESTINATION ${CMAKE_INSTALL_DOCDIR}/proto)
install(DIRECTORY ${source}/emu/programs DESTINATION ${CMAKE_INSTALL_DOCDIR}/emu
        FILES_MATCHING PATTERN *.asm PATTERN *.game PATTERN include EXCLUDE)

# These headers are a promise: later releases keep whatever compiles against them working.
foreach(header
    emu/machine/include/lc2/image.hpp emu/machine/include/lc2/isa.hpp
    emu/machine/include/lc2/machine.hpp emu/programs/include/lc2/programs.hpp
    emu/assembler/include/lc2/assembler.hpp emu/assembler/include/lc2/diagnostic.hpp
    emu/assembler/include/lc2/disassembler.hpp emu/assembler/include/lc2/program_file.hpp
    proto/include/ttt/address.hpp proto/include/ttt/framing.hpp proto/include/ttt/names.hpp
    client/connection/include/ttt/client/backoff.hpp
    client/connection/include/ttt/client/connection.hpp
    client/connection/include/ttt/client/dialer.hpp
    client/connection/include/ttt/client/session.hpp)
  string(REGEX REPLACE ".*/include/(.*)/.*" "\\1" folder ${header})
  install(FILES ${source}/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
endforeach()
install(FILES ${PROJECT_BINARY_DIR}/proto/ttt/v1/ttt.pb.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ttt/v1)

set_target_properties(ttt_client PROPERTIES EXPORT_NAME client)
set_target_properties(ttt_emulator PROPERTIES EXPORT_NAME emulator)
install(TARGETS ttt_client ttt_emulator ttt_proto lc2_assembler lc2_machine lc2_programs lc2_support
        EXPORT targets ARCHIVE DESTINATION lib/ttt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT targets NAMESPACE ttt:: FILE ttt-targets.cmake DESTINATION lib/cmake/ttt)
write_basic_package_version_file(ttt-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ttt-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/ttt-config-version.cmake
        DESTINATION lib/cmake/ttt)

# Only in the .deb; see cpack.cmake.
install(FILES ../ttt-server.service ../ssh/ttt-door.service DESTINATION /lib/systemd/system
        COMPONENT system EXCLUDE_FROM_ALL)
install(FILES ../ttt-server.toml DESTINATION /etc/ttt COMPONENT system EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/cpack.cmake)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME ttt-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The ttt project")
set(CPACK_PACKAGE_DESCRIPTION "A server that runs each match on its own emulated LC-2, with a browser page,
a terminal client, a load tool, and an assembler and grader for the LC-2.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-dev (>= 1.81) | libboost1.81-dev, libfmt-dev, libnss-wrapper, libprotobuf-dev, libssl-dev, openssh-server")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_STATIC_TTT ${PROJECT_SOURCE_DIR}/build/static/bin/ttt)
include(CPack)
