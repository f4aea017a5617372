add_library(allocation_counter MODULE allocation_counter.cpp)
target_link_libraries(allocation_counter PRIVATE ${CMAKE_DL_LIBS})

ttt_add_tests(cost FOLDER . SOURCES cost_test.cpp counted_server.cpp LINK test_processes)
target_compile_definitions(cost_tests PRIVATE TTT_COUNTER="$<TARGET_FILE:allocation_counter>")
add_dependencies(cost_tests allocation_counter ttt-server)
