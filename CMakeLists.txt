cmake_minimum_required(VERSION 3.25)
project(ttt VERSION 0.3.0 LANGUAGES CXX
        DESCRIPTION "Networked tic-tac-toe on an emulated LC-2 computer")

include(CMakeDependentOption)
option(TTT_BUILD_PROGRAMS "Build the programs, and not only the libraries" ${PROJECT_IS_TOP_LEVEL})
option(TTT_STATIC "Build only ttt, as one file that needs no library" OFF)
cmake_dependent_option(TTT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} "NOT TTT_STATIC" OFF)
option(TTT_FUZZ "Build the fuzzers instead of the tests; needs Clang" OFF)
option(TTT_MERGE_TARGETS "Compile in fewer, larger units; only ttt and ttt-server can be linked" OFF)
option(TTT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
if(TTT_BUILD_PROGRAMS AND NOT TTT_STATIC)
  set(TTT_BUILD_SERVER ON)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${TTT_WARNINGS_AS_ERRORS})
# Assertions stay on: a server that has lost an invariant should stop, not store it.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# GCC 12 reports missing-field-initializers for designated initialisers, whose point that is, and
# gives false warnings inside std::string and std::variant.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")

include(GNUInstallDirs)
include(deploy/toolchain/libraries.cmake)
include(deploy/toolchain/targets.cmake)

add_subdirectory(emu)
add_subdirectory(proto)
add_subdirectory(client)

if(TTT_BUILD_SERVER)
  add_subdirectory(server)
  add_subdirectory(deploy/package)
endif()

if(TTT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
