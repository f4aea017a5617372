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

# A program that users run. `programs` builds them all and their manuals, without the tests.
add_custom_target(programs)
function(ttt_add_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  ttt_use_precompiled(${name})
  add_dependencies(programs ${name})
  # This runs at the end of the folder, when all of the program's libraries have been named.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL ttt_link_optimised_code_first ${name})")
endfunction()

# For code that no move waits on.
function(ttt_leave_unoptimised target)
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    target_compile_options(${target} PRIVATE -O0)
    set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON TTT_UNOPTIMISED ON)
  endif()
endfunction()

# The linker keeps the first copy that it sees of each inline function, and it sees a program's own
# objects before any library. So the objects of every optimised library that the program uses
# become its own, and an unoptimised copy can never replace an optimised one.
function(ttt_link_optimised_code_first program)
  get_target_property(is_unoptimised ${program} TTT_UNOPTIMISED)
  if(is_unoptimised OR NOT CMAKE_BUILD_TYPE STREQUAL Release)
    return()
  endif()
  get_target_property(pending ${program} LINK_LIBRARIES)
  set(seen "")
  while(pending)
    list(POP_FRONT pending library)
    if(NOT TARGET ${library} OR library IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${library})
    get_target_property(type ${library} TYPE)
    get_target_property(is_imported ${library} IMPORTED)
    get_target_property(is_unoptimised ${library} TTT_UNOPTIMISED)
    if(type STREQUAL STATIC_LIBRARY AND NOT is_imported AND NOT is_unoptimised)
      target_sources(${program} PRIVATE $<TARGET_OBJECTS:${library}>)
    endif()
    get_property(uses TARGET ${library} PROPERTY LINK_LIBRARIES)
    get_property(exports TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(APPEND pending ${uses} ${exports})
  endwhile()
endfunction()

# Every unit pays again for the headers and templates that it shares with the others. So with
# TTT_MERGE_TARGETS, `target` also compiles the sources of the libraries named after it, all as one
# unit. It must already link them. Such a build cannot tell when a library uses one that it may not.
function(ttt_merge_into target)
  if(NOT TTT_MERGE_TARGETS)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  set(empty ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  set_source_files_properties(${empty} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                  SKIP_PRECOMPILE_HEADERS ON)
  foreach(library IN LISTS ARGN)
    get_target_property(sources ${library} SOURCES)
    set_target_properties(${library} PROPERTIES SOURCES ${empty})
    foreach(source IN LISTS sources)
      get_source_file_property(is_generated ${source} GENERATED)
      if(is_generated)
        target_sources(${library} PRIVATE ${source})
      else()
        target_sources(${target} PRIVATE ${source})
      endif()
    endforeach()
  endforeach()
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
