# Other builds only compile these, so that they cannot rot between runs.
add_custom_target(fuzzers)

function(ttt_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SAMPLES;LINK")
  if(TTT_FUZZ)
    add_executable(${name}_fuzzer ${name}_fuzzer.cpp)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}_fuzzer)
    set(corpus ${CMAKE_CURRENT_BINARY_DIR}/${name}_corpus)
    file(MAKE_DIRECTORY ${corpus})
    add_test(NAME fuzz.${name} COMMAND ${name}_fuzzer -max_total_time=20 -timeout=10 -max_len=4096
                                       ${corpus} ${arg_SAMPLES})
  else()
    add_library(${name}_fuzzer OBJECT ${name}_fuzzer.cpp)
  endif()
  target_link_libraries(${name}_fuzzer PRIVATE test_support ${arg_LINK})
  ttt_use_precompiled(${name}_fuzzer)
endfunction()

ttt_add_fuzzer(assembler LINK lc2_assembler SAMPLES ${PROJECT_SOURCE_DIR}/emu/programs/system)
ttt_add_fuzzer(framing LINK server_net)
ttt_add_fuzzer(lobby LINK fake_server)
ttt_add_fuzzer(program_file LINK lc2_assembler)
