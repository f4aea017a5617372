# The kinds of target that this project has, and what keeps them quick to build.
#
# Most of a source's compile time would go on the libraries' headers and templates. So each target's
# sources are compiled as one file, the common headers are precompiled once, and code that runs only
# at start-up is not optimised.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24)

# A header can be shared only by targets with the same flags, which linking `name` gives them.
function(ttt_add_precompiled name header)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_precompile_headers(${name} PRIVATE ${header})
  target_link_libraries(${name} PUBLIC Boost::headers ${TTT_FMT} protobuf::libprotobuf
                                       Threads::Threads ${ARGN})
endfunction()

ttt_add_precompiled(ttt_precompiled ${CMAKE_CURRENT_LIST_DIR}/precompiled.hpp)
set(TTT_PRECOMPILED ttt_precompiled)

function(ttt_use_precompiled target)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${TTT_PRECOMPILED}>)
  target_precompile_headers(${target} REUSE_FROM ${TTT_PRECOMPILED})
endfunction()

# A library, with the folder of the headers that it exports.
function(ttt_add_library target headers)
  add_library(${target} STATIC ${ARGN})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${headers}>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  ttt_use_precompiled(${target})
endfunction()

# A program that users run. `programs` builds them all, without the tests.
add_custom_target(programs)
function(ttt_add_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  ttt_use_precompiled(${name})
  add_dependencies(programs ${name})
endfunction()

# For code that no move waits on. The linker keeps the first copy that it sees of each inline
# function, so a program with hot code must link such a target last.
function(ttt_leave_unoptimised target)
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    target_compile_options(${target} PRIVATE -O0)
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# Generates C++ from .proto files into a library. Our warnings are not for generated code.
add_custom_target(schemas)
function(ttt_add_schemas target)
  protobuf_generate(LANGUAGE cpp OUT_VAR generated PROTOS ${ARGN})
  set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS -w)
  target_sources(${target} PRIVATE ${generated})
  add_custom_target(${target}_schemas DEPENDS ${generated})
  add_dependencies(${target} ${target}_schemas)
  add_dependencies(schemas ${target}_schemas)
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()
