cmake_minimum_required(VERSION 3.25)
project(ttt VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Networked tic-tac-toe on an emulated LC-2 computer")

option(TTT_BUILD_PROGRAMS "Build the programs, and not only the libraries" ${PROJECT_IS_TOP_LEVEL})
option(TTT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TTT_FUZZ "Build the fuzzers instead of the tests; needs Clang" OFF)
option(TTT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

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

find_program(CCACHE ccache)
if(CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include(GNUInstallDirs)

find_package(Boost 1.81 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(Protobuf REQUIRED)
find_package(Threads REQUIRED)

if(TTT_BUILD_PROGRAMS)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(PostgreSQL REQUIRED)
  find_package(spdlog REQUIRED)
  find_package(SQLite3 3.37 REQUIRED)
  find_package(tomlplusplus REQUIRED)
  # Its CMake package would also demand the HTTP server and client, which we do not use.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

  # With thousands of matches, time goes to cache misses, and mimalloc keeps like objects together.
  # The sanitizers bring an allocator of their own.
  add_library(fast_allocator INTERFACE)
  if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    find_library(MIMALLOC mimalloc REQUIRED)
    target_link_libraries(fast_allocator INTERFACE ${MIMALLOC})
  endif()

  add_custom_target(programs)
endif()

# A library that other projects link, with the folder of its headers.
function(ttt_add_library target headers)
  add_library(${target} STATIC ${ARGN})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${headers}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
endfunction()

add_custom_target(schemas)

# Generates C++ from .proto files into a library. Our warnings are not for generated code.
function(ttt_add_schemas target)
  protobuf_generate(LANGUAGE cpp OUT_VAR generated PROTOS ${ARGN})
  set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS -w)
  target_sources(${target} PRIVATE ${generated})
  add_custom_target(${target}_schemas DEPENDS ${generated})
  add_dependencies(schemas ${target}_schemas)
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()

# A program that users run. `programs` builds them all, without the tests.
function(ttt_add_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_compile_definitions(${name} PRIVATE TTT_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PRIVATE CLI11::CLI11)
  add_dependencies(programs ${name})
endfunction()

add_subdirectory(emu)
add_subdirectory(proto)
add_subdirectory(client)

if(TTT_BUILD_PROGRAMS)
  add_subdirectory(server)
  add_subdirectory(deploy/package)
endif()

if(TTT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
