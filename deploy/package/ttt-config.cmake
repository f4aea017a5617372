# Gives the targets ttt::emulator and ttt::client.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.81)
find_dependency(fmt)
find_dependency(OpenSSL 3)
find_dependency(Protobuf)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/ttt-targets.cmake)
