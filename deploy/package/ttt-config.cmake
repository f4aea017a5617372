# Gives the targets ttt::emulator and ttt::client.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.81 CONFIG)
find_dependency(fmt)
find_dependency(OpenSSL 3)
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_dependency(Protobuf)
endif()
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/ttt-targets.cmake)
